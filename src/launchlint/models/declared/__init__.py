"""Models that a project's config declares."""
