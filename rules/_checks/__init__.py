"""Parts of a rule that are questions of their own."""
