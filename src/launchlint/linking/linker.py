"""Resolve references between units, and follow them."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from launchlint.linking.symbols import (
    Reference,
    Symbol,
    UnitSummary,
    own_classes_in,
    plain_name,
)
from launchlint.project.neighbours import Role

Ring = tuple[str, ...]
Rings = tuple[Ring, ...]


MAX_NAMESAKES = 3


class Node(NamedTuple):
    unit: str
    key: str


class SymbolIndex:
    """A unit's summary, indexed."""

    def __init__(self, summary: UnitSummary) -> None:
        self.summary = summary
        self.by_key = {symbol.key: symbol for symbol in summary.symbols}

    @cached_property
    def by_name(self) -> dict[str, list[Symbol]]:
        found: dict[str, list[Symbol]] = {}
        for symbol in self.summary.symbols:
            found.setdefault(plain_name(symbol.name), []).append(symbol)
        return found

    @cached_property
    def overriders(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for method, overrider in self.summary.overriders:
            found.setdefault(method, []).append(overrider)
        return found

    @cached_property
    def virtual_methods(self) -> frozenset[str]:
        return frozenset(overrider for _, overrider in self.summary.overriders)

    @cached_property
    def argument_counts(self) -> dict[str, int]:
        return dict(self.summary.argument_counts)

    @cached_property
    def users(self) -> dict[str, list[tuple[Symbol, Reference]]]:
        """By key, with the dormant ones."""
        found: dict[str, list[tuple[Symbol, Reference]]] = {}
        for symbol in self.summary.symbols:
            for reference in symbol.references:
                found.setdefault(reference.key, []).append((symbol, reference))
        return found

    @cached_property
    def referrers(self) -> dict[str, list[tuple[Symbol, Reference]]]:
        """By key where the reference is to a definition in this unit; otherwise by name."""
        found: dict[str, list[tuple[Symbol, Reference]]] = {}
        for symbol in self.summary.symbols:
            for reference in () if symbol.dormant else symbol.references:
                own = reference.use != "virtual" and reference.key in self.by_key
                handle = reference.key if own else "?" + reference.name
                found.setdefault(handle, []).append((symbol, reference))
        return found


class Linker:
    """Links the program whose execution begins in one unit.

    `symbols` gives None for a unit that cannot be parsed. `definers` gives the other units that
    may define a name, nearest first.
    """

    def __init__(
        self,
        symbols: Callable[[str], SymbolIndex | None],
        definers: Callable[[str, Role, str], Rings],
    ) -> None:
        self._symbols = symbols
        self._definers = definers
        self._resolved: dict[tuple[str, str], tuple[Node, ...]] = {}
        self._named: dict[tuple[str, str], tuple[Node, ...]] = {}
        self._successors: dict[Node, tuple[Node, ...]] = {}

    def symbol(self, node: Node) -> Symbol:
        symbols = self._symbols(node.unit)
        assert symbols, "a node comes from a unit that was parsed"
        return symbols.by_key[node.key]

    def resolve(self, key: str, name: str, role: Role, unit: str) -> tuple[Node, ...]:
        """The nearest definitions: more than one if they tie."""
        found = self._resolved.get((key, unit))
        if found is None:
            found = self._resolved[key, unit] = self._resolve(key, name, role, unit)
        return found

    def targets(self, reference: Reference, unit: str) -> tuple[Node, ...]:
        """All that a reference may mean."""
        use, key, name = reference
        if use == "name":
            return self.named(name, unit)
        if use != "virtual":
            return self.resolve(key, name, "variables" if use == "variable" else "functions", unit)
        found: list[Node] = []
        for other, symbols in self._overriding(key, name, unit):
            overriders = symbols.overriders.get(key, ())
            found += [Node(other, each) for each in overriders if each in symbols.by_key]
        return tuple(found)

    def overriders(self, key: str, name: str, unit: str) -> tuple[Node, ...]:
        """None unless each has a body. A pure method is its own overrider, and needs none."""
        found = self.targets(Reference("virtual", key, name), unit)
        units = self._overriding(key, name, unit)
        declared = {each for _, symbols in units for each in symbols.overriders.get(key, ())}
        return found if declared - {key} <= {node.key for node in found} else ()

    def named(self, name: str, unit: str) -> tuple[Node, ...]:
        """What `unit` could mean by an unqualified name: its own, and the nearest of others."""
        if (name, unit) not in self._named:
            self._named[name, unit] = tuple(self._find_named(name, unit))
        return self._named[name, unit]

    def below(self, starts: Iterable[Node]) -> Iterator[Node]:
        """The nodes and all that they may reach, nearest first, so that a search can stop early."""
        order = list(dict.fromkeys(starts))
        seen = set(order)
        for node in order:
            yield node
            if node not in self._successors:
                references = self.symbol(node).references
                targets = (t for each in references for t in self.targets(each, node.unit))
                self._successors[node] = tuple(dict.fromkeys(targets))
            for successor in self._successors[node]:
                if successor not in seen:
                    seen.add(successor)
                    order.append(successor)

    def _find_named(self, name: str, unit: str) -> Iterator[Node]:
        own = self._symbols(unit)
        if own is None:
            return
        yield from (Node(unit, symbol.key) for symbol in own.by_name.get(name, ()))
        for ring in self._definers(name, "functions", unit):
            if len(ring) > MAX_NAMESAKES:
                return  # so common a word that it is a member's or a variable's name
            found = [
                Node(other, symbol.key)
                for other in ring
                if (symbols := self._symbols(other))
                for symbol in symbols.by_name.get(name, ())
                if symbol.key not in own.by_key and _visible(symbol, other, own.summary)
            ]
            if found:
                yield from found
                return

    def _overriding(self, key: str, name: str, unit: str) -> Iterator[tuple[str, SymbolIndex]]:
        for other in (unit, *chain.from_iterable(self._likely_definers(key, name, unit))):
            if symbols := self._symbols(other):
                yield other, symbols

    def _likely_definers(self, key: str, name: str, unit: str) -> Rings:
        """A method can be defined or overridden only where its class is in sight."""
        rings = self._definers(name, "definitions", unit)
        if not rings or not (classes := own_classes_in(key)):
            return rings
        users = {u for each in classes for ring in self._definers(each, "uses", unit) for u in ring}
        return tuple(tuple(filter(users.__contains__, ring)) for ring in rings)

    def _all_definers(self, key: str, name: str, role: Role, unit: str) -> Iterator[Ring]:
        own = self._symbols(unit)
        is_virtual = own is not None and key in own.overriders  # and so perhaps defined nowhere
        if role == "functions":
            yield from self._likely_definers(key, name, unit)
        # One of a header's includers may instantiate a template, or switch on an implementation.
        if not is_virtual:
            yield from self._definers(name, role, unit)

    def _resolve(self, key: str, name: str, role: Role, unit: str) -> tuple[Node, ...]:
        own = self._symbols(unit)
        if own is None:
            return ()
        if key in own.by_key:
            return (Node(unit, key),)
        last_resort: list[tuple[str, Symbol]] = []
        for ring in self._all_definers(key, name, role, unit):
            parsed = {other: found for other in ring if (found := self._symbols(other))}
            matches = [
                (other, symbols.by_key[key])
                for other, symbols in parsed.items()
                if key in symbols.by_key and not symbols.by_key[key].internal
            ]
            if matches or len(parsed) < len(ring):  # a file that failed may hold the definition
                return _distinct(matches)
            last_resort = last_resort or [
                (other, symbol)
                for other, symbols in parsed.items()
                for symbol in symbols.by_name.get(name, ())
                if _other_linkage(symbol, key, name, role, own.argument_counts.get(key))
            ]
        return _distinct(last_resort)


def _visible(symbol: Symbol, unit: str, viewer: UnitSummary) -> bool:
    """Whether another unit could call what `unit` defines."""
    if symbol.internal or symbol.span is None:
        return False
    instantiated_for_others = symbol.span.path == unit and symbol.instance
    return not symbol.inline or instantiated_for_others or symbol.span.path in viewer.includes


def _other_linkage(symbol: Symbol, key: str, name: str, role: Role, arguments: int | None) -> bool:
    """Builds compile .c files as C++ and the reverse, which changes the names they export."""
    if symbol.internal or symbol.inline or symbol.name != name or name not in (key, symbol.key):
        return False
    if role == "variables":
        return symbol.kind == "variable"
    return symbol.kind != "variable" and arguments in (None, symbol.parameters)


def _distinct(matches: list[tuple[str, Symbol]]) -> tuple[Node, ...]:
    """One node for each definition, however many units include it."""
    nodes: dict[object, Node] = {}
    for unit, symbol in matches:
        nodes.setdefault((symbol.span, symbol.digest), Node(unit, symbol.key))
    return tuple(nodes.values())
