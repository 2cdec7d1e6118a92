"""Scheduling a whole check."""
