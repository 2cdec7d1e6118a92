"""Which device `--device` means."""

from __future__ import annotations

from launchlint.platforms import Api
from launchlint.verify.trial import Stop

_LABELS = {"cuda": "CUDA", "opencl": "OpenCL"}


def choose(api: Api, names: list[str], selector: str) -> int:
    """The position in `names` for a number, part of a name, or either after `cuda:` or `opencl:`.

    A selector for the other API leaves this one its default, which is the first device.
    """
    if not names:
        raise Stop("skipped", f"no device: no {_LABELS[api]} device was found")
    prefix, colon, rest = selector.partition(":")
    wanted = selector
    if colon and prefix.lower() in _LABELS:
        wanted = rest if prefix.lower() == api else ""
    for position, name in enumerate(names):
        if position == int(wanted) if wanted.isdecimal() else wanted.lower() in name.lower():
            return position
    listed = "; ".join(f"{position}: {name}" for position, name in enumerate(names))
    raise Stop("skipped", f"no device: no {_LABELS[api]} device matches `{selector}` ({listed})")
