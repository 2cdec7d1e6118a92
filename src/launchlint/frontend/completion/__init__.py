"""Adds to code that does not parse what it lacks: includes, declarations, a function."""
