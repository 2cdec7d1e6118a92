"""What a rule is."""

import sys
import textwrap
from collections.abc import Callable, Iterable
from typing import NamedTuple

from launchlint.api.analysis import Analysis
from launchlint.facts.findings import Finding

Check = Callable[[Analysis], Iterable[Finding]]


class Rule(NamedTuple):
    name: str
    page: str  # Markdown; its first line is the summary
    check: Check

    @property
    def summary(self) -> str:
        return self.page.partition("\n")[0]


def rule(name: str) -> Callable[[Check], Rule]:
    """Makes a function a rule. Its page is its docstring, or else its module's."""

    def define(check: Check) -> Rule:
        page = check.__doc__ or sys.modules[check.__module__].__doc__ or name
        first, _, rest = page.strip("\n").partition("\n")
        return Rule(name, f"{first.strip()}\n{textwrap.dedent(rest)}".strip(), check)

    return define
