"""The text of files."""
