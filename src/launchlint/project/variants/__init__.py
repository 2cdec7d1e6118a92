"""The ways in which one file may be compiled, and which of them can differ."""
