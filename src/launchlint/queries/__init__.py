"""Answers to questions about a trace."""
