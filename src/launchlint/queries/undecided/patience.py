"""Limits what is spent on a kernel whose launch can no longer be proved.

All that is left to gain there is a finding, and probes at concrete sizes find most of those.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import TypeVar

from launchlint.facts.findings import Reason
from launchlint.facts.trace import Launch
from launchlint.ir.source import Span
from launchlint.solver.terms import work

FRUITLESS_WORK = 80_000  # for all launches and instantiations of one kernel
T = TypeVar("T")


class Patience:
    def __init__(self) -> None:
        self._unproved: set[Span] = set()
        self._fruitless: Counter[Span | None] = Counter()

    def is_spent(self, launch: Launch) -> bool:
        return (
            launch.site in self._unproved and self._fruitless[launch.kernel_span] > FRUITLESS_WORK
        )

    def ask(self, launch: Launch, question: Callable[[], T]) -> T:
        """An answer is None for a proof, a Reason for a doubt, and else a fault."""
        before, answer = work(), question()
        if isinstance(answer, Reason):
            self._unproved.add(launch.site)
        if launch.site in self._unproved and (answer is None or isinstance(answer, Reason)):
            self._fruitless[launch.kernel_span] += work() - before
        return answer
