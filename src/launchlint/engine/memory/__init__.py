"""Regions and their bytes: what is known of them, and each access."""
