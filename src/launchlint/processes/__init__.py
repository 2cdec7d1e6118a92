"""Killable children."""
