"""From units to one `Program`."""
