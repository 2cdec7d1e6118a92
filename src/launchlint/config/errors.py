"""Errors that end a run before any file is checked."""


class UsageError(Exception):
    """The command cannot be carried out as given. The message is one line, for the user."""
