import os

from launchlint.source.paths import relative


class VerifyError(Exception):
    """A folder of reproducers cannot be read or written. The message is for the user."""


def outside_message(path: str) -> str:
    real = relative(os.path.realpath(path))
    return f"{real} is outside the project; to use it, name its folder with -I"
