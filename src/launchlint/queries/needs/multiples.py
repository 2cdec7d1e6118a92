"""What a caller's values have to be multiples of, for an offset to be aligned."""

from __future__ import annotations

from collections.abc import Sequence
from math import gcd

from launchlint.queries.alignment import Multiples
from launchlint.solver.operators import mod
from launchlint.solver.terms import Term, Variable, factors


def multiples_for(conditions: Sequence[Term], offset: Term, size: int) -> list[Term] | None:
    """None if no such conditions make the offset a multiple of `size`."""
    wanted: list[Term] = []
    # A stride is the last of a product's values that the code has read.
    for monomial, coefficient in sorted(offset.parts.items(), key=lambda p: len(factors(p[0]))):
        missing = size // gcd(
            size, Multiples([*conditions, *wanted]).factor(monomial * coefficient)
        )
        supplied = [f for f in factors(monomial) if isinstance(f, Variable) and f.kind == "caller"]
        if missing > 1 and supplied:
            stride = max(supplied, key=lambda each: each.id)
            wanted.append(mod(stride, size // gcd(size, coefficient)).equals(0))
    return None if Multiples([*conditions, *wanted]).factor(offset) % size else wanted
