"""Loops: unrolled, or run as one symbolic trip."""
