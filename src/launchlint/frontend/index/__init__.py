"""What a parse declares."""
