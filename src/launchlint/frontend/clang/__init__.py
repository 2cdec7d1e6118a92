"""One parse."""
