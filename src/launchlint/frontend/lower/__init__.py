"""Cursors to IR."""
