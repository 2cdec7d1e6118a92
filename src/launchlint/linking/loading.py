"""A worker's units: from memory, else from the cache, else from the front end."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy

from launchlint.frontend.clang.request import ParseFailure
from launchlint.ir.program import Unit
from launchlint.linking.linker import SymbolIndex
from launchlint.linking.store import cached_summary, cached_unit, lower_unit
from launchlint.processes.serving import describe_exception
from launchlint.project.layout import Layout, Recipe

KEPT_BODIES = 24  # units whose bodies stay in memory between tasks; summaries all do


def internal_error(description: str) -> str:
    return (
        f"internal error ({description}). Please report it with this file; "
        "LAUNCHLINT_DEBUG=1 prints the traceback"
    )


class Loader:
    """Each method gives None for a unit that cannot be parsed, and `failures` says why."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._symbols: dict[str, SymbolIndex] = {}
        self._bodies: dict[tuple[str, str], Unit] = {}
        # Told which unit is being lowered, to blame it if the parser takes the process down.
        self.announce: Callable[[str | None], None] | None = None
        self.failures: dict[str, str] = {}
        self.unsteady: set[str] = set()  # units whose files changed during the run

    def fork(self) -> Loader:
        """For another variant: it shares the units, but its failures are its own."""
        other = copy(self)
        other.failures = dict(self.failures)
        return other

    def symbols(self, name: str, recipe: Recipe) -> SymbolIndex | None:
        if recipe.key not in self._symbols and name not in self.failures:
            if summary := cached_summary(self._layout, recipe):
                self._symbols[recipe.key] = SymbolIndex(summary)
            else:
                self._lower(name, recipe)
        return self._symbols.get(recipe.key)

    def bodies(self, name: str, recipe: Recipe) -> Unit | None:
        symbols = self.symbols(name, recipe)
        if symbols is None or name in self.failures:
            return None
        unit = self._bodies.pop((name, recipe.key), None)
        unit = unit or cached_unit(self._layout, recipe, name, symbols.summary)
        return self._keep(unit, recipe) if unit else self._lower(name, recipe)

    def _keep(self, unit: Unit, recipe: Recipe) -> Unit:
        self._bodies[unit.path, recipe.key] = unit
        if len(self._bodies) > KEPT_BODIES:
            del self._bodies[next(iter(self._bodies))]
        return unit

    def _lower(self, name: str, recipe: Recipe) -> Unit | None:
        if self.announce:
            self.announce(name)
        unit = None
        try:
            summary, unit, steady = lower_unit(self._layout, recipe, name)
        except ParseFailure as failure:
            self.failures[name] = f"cannot be parsed: {failure}"
        except RecursionError:
            self.failures[name] = "cannot be parsed: it is nested too deeply"
        except MemoryError:
            raise
        except Exception as error:
            self.failures[name] = internal_error(describe_exception(error))
        else:
            self._symbols[recipe.key] = SymbolIndex(summary)
            self._keep(unit, recipe)
            if not steady:
                self.unsteady.add(name)
        if self.announce:
            self.announce(None)
        return unit
