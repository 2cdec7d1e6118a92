"""From one entry point to findings and verdicts."""
