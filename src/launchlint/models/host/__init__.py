"""The C library, and the stand-in headers' own operations."""
