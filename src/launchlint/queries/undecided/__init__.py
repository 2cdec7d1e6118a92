"""What is still done about a question that the solver could not decide."""
