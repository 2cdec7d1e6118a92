"""Lowers what did not parse as it was written."""
