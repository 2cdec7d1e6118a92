"""Climb from functions to their callers, parsing as needed, and choose the entry points."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from launchlint.cache import digest
from launchlint.ir.source import Span
from launchlint.linking.linker import Linker, Node, SymbolIndex
from launchlint.linking.questions import Project
from launchlint.linking.symbols import Reference, ReferenceKind, Symbol, plain_name
from launchlint.run.scheduler import Scheduler

Identity = tuple[str, Span | None]  # the same for a header's function in every unit


class CallGraph:
    """The functions and variables that lead to those it was given."""

    def __init__(self, project: Project, scheduler: Scheduler) -> None:
        self._layout = project.layout
        self._neighbours = project.neighbours
        self._scheduler = scheduler
        self._parsed = scheduler.parsed
        self._callers: dict[Node, list[tuple[Node, ReferenceKind]]] = {}
        self._called_elsewhere: set[Identity] = set()  # a copy in another unit has a caller
        self._ambiguous: set[Identity] = set()  # some call that may mean it is not followed
        self._linkers: dict[str, Linker] = {}
        self._includers: dict[tuple[str, str], list[str]] = {}
        self.hidden_callers: dict[Node, str] = {}  # a file that names it failed to parse

    def nodes(self) -> list[Node]:
        return sorted(self._callers)

    def symbol(self, node: Node) -> Symbol:
        return self._parsed[node.unit].by_key[node.key]

    def callers(self, node: Node) -> set[Node]:
        return {caller for caller, _ in self._callers[node]}

    def above(self, starts: Iterable[Node]) -> set[Node]:
        """These nodes, which were climbed from, and all that lead to them."""
        found: set[Node] = set()
        new = set(starts)
        while new:
            found |= new
            new = {caller for node in new for caller in self.callers(node)} - found
        return found

    def climb(self, starts: Iterable[Node]) -> None:
        frontier = [node for node in dict.fromkeys(starts) if node not in self._callers]
        while frontier:
            users = {node: self._followed_users(node) for node in frontier}
            self._scheduler.parse(self._needed(users))
            self._linkers.clear()
            for node in frontier:
                self._callers[node] = list(self._find_callers(node, users[node]))
            reached = (caller for node in frontier for caller, _ in self._callers[node])
            frontier = [node for node in dict.fromkeys(reached) if node not in self._callers]

    def entries(self) -> list[Node]:
        hosts = [n for n in self.nodes() if self.symbol(n).kind == "host" and self.symbol(n).span]
        called = self._called_elsewhere | {self._identity(n) for n in hosts if self._is_called(n)}
        roots = [
            node
            for node in hosts
            if self.symbol(node).name == "main"
            or self._identity(node) not in called
            or self._identity(node) in self._ambiguous
            or self._escapes(node)
        ]
        return self.distinct(roots + self._cycle_heads(hosts))

    def distinct(self, nodes: list[Node]) -> list[Node]:
        """Without those that are the same code as an earlier one, down to what they call."""
        copies: dict[Identity, list[Node]] = {}
        for node in dict.fromkeys(nodes):
            copies.setdefault(self._identity(node), []).append(node)
        chosen: list[Node] = []
        for same in copies.values():
            if len(same) > 1 and self.symbol(same[0]).name != "main":
                same = list({self._deep_digest(node): node for node in reversed(same)}.values())
            chosen += same
        return sorted(chosen)

    def enclosing(self, node: Node) -> Node:
        """The function in which a lambda is written; for any other function, itself."""
        seen = set()
        while node not in seen:
            seen.add(node)
            makers = (caller for caller, use in self._callers[node] if use == "closure")
            node = next((maker for maker in makers if self.symbol(maker).kind != "variable"), node)
        return node

    def sites_below(self, node: Node) -> set[Span]:
        """As far as the units that are parsed show."""
        below = self._linker(node.unit).below([node])
        return {site for each in below for site in self.symbol(each).sites}

    def _identity(self, node: Node) -> Identity:
        return node.key, self.symbol(node).span

    def _is_called(self, node: Node) -> bool:
        return any(
            caller != node and self.symbol(caller).kind != "variable"
            for caller, _ in self._callers[node]
        )

    def _escapes(self, node: Node) -> bool:
        """Whether the program takes its address, so that anything may call it."""
        symbols = self._parsed[node.unit]
        own = (reference.use for _, reference in symbols.referrers.get(node.key, ()))
        uses = {*own, *(use for _, use in self._callers[node])}
        return "address" in uses and "closure" not in uses

    def _cycle_heads(self, hosts: list[Node]) -> list[Node]:
        """One function of each group that is called only from within itself."""
        callees: dict[Node, list[Node]] = {}
        for node in self.nodes():
            for caller, _ in self._callers[node]:
                callees.setdefault(caller, []).append(node)
        reached: set[Node] = set()

        def spread(pending: list[Node]) -> None:
            while pending:
                node = pending.pop()
                if node not in reached:
                    reached.add(node)
                    pending += callees.get(node, ())

        spread([n for n in self._callers if not self._is_called(n) or self._escapes(n)])
        heads = []
        for node in hosts:
            trail = set()
            while node not in reached and node not in trail:
                trail.add(node)
                node = next(caller for caller, _ in self._callers[node] if caller != node)
            if node not in reached:
                spread([node])
                symbol = self.symbol(node)
                heads += [node] if symbol.kind == "host" and symbol.span else []
        return heads

    def _deep_digest(self, node: Node) -> str:
        linker = Linker(self._parsed.get, lambda name, role, unit: ())
        return digest([self.symbol(each).digest for each in linker.below([node])])

    def _linker(self, home: str) -> Linker:
        if home not in self._linkers:
            definers = self._neighbours.definers
            self._linkers[home] = Linker(
                self._parsed.get,
                lambda name, role, unit: tuple(
                    tuple(other for other in ring if self._attempted(other))
                    for ring in definers(name, role, unit, home)
                ),
            )
        return self._linkers[home]

    def _attempted(self, unit: str) -> bool:
        return unit in self._parsed or unit in self._scheduler.failed

    def _written_as(self, symbol: Symbol) -> str:
        """The identifier that a caller's text has: for an operator, at least its class."""
        name = plain_name(symbol.name)
        scope = symbol.name.partition("operator")[0].removesuffix("::")
        return plain_name(scope) if name == "operator" and scope else name

    def _followed_users(self, node: Node) -> list[str]:
        users = self._users(node)
        if users and self._neighbours.is_dispatcher(node.unit):
            self._ambiguous.add(self._identity(node))
            return []
        if self.symbol(node).inline or not self._layout.touches_gpu(node.unit):
            return users
        followed = [unit for unit in users if not self._neighbours.is_dispatcher(unit)]
        if len(followed) < len(users):
            self._ambiguous.add(self._identity(node))
        return followed

    def _users(self, node: Node) -> list[str]:
        """The other units that may refer to it, or to their own copy of it."""
        symbol = self.symbol(node)
        if symbol.span is None or symbol.name == "main" or self._is_callback_table(node):
            return []
        name = self._written_as(symbol)
        if not (symbol.internal or symbol.inline):
            return self._neighbours.users(name, node.unit)
        symbols = self._parsed[node.unit]
        called = any(each is not symbol for each, _ in symbols.referrers.get(node.key, ()))
        users = set() if called else set(self._includers_using(symbol.span.path, name))
        # These two are inline, and yet other units reach them.
        instantiated = symbol.instance and (symbol.span.path == node.unit or not called)
        virtual = node.key in symbols.virtual_methods
        if virtual or (instantiated and not symbol.internal):
            users.update(self._neighbours.users(name, node.unit))
        return sorted(users - {node.unit})

    def _includers_using(self, path: str, name: str) -> list[str]:
        layout = self._layout
        if (path, name) not in self._includers:
            self._includers[path, name] = [
                unit
                for unit in layout.covering(path)
                if any(
                    name in layout.inventory.outline(each).uses for each in layout.contents(unit)
                )
            ]
        return self._includers[path, name]

    def _is_callback_table(self, node: Node) -> bool:
        """A global with host functions in it. They are entry points whoever uses the table."""
        symbols = self._parsed[node.unit]
        symbol = symbols.by_key[node.key]
        held = (symbols.by_key.get(each.key) for each in symbol.references if each.use == "address")
        return symbol.kind == "variable" and any(each and each.kind == "host" for each in held)

    def _needed(self, users: dict[Node, list[str]]) -> Iterator[str]:
        """The users, and the rival definitions that they might link to."""
        for node, others in users.items():
            symbol = self.symbol(node)
            name = plain_name(symbol.name)
            for other in others:
                yield other
                if symbol.internal or symbol.inline or symbol.kind == "variable":
                    continue
                for ring in self._neighbours.definers(name, "functions", other, other):
                    yield from ring
                    if node.unit in ring:
                        break

    def _find_callers(self, node: Node, users: list[str]) -> Iterator[tuple[Node, ReferenceKind]]:
        symbols, symbol = self._parsed[node.unit], self.symbol(node)
        if self._is_callback_table(node) and not self._neighbours.has_main(node.unit):
            return
        for referrer, reference in symbols.referrers.get(node.key, ()):
            if reference.use != "table":
                yield Node(node.unit, referrer.key), reference.use
        for unit in (node.unit, *users):
            other = self._parsed.get(unit)
            if other is None:
                self.hidden_callers.setdefault(node, unit)
                continue
            if unit != node.unit and _calls_own_copy(other, symbol):
                self._called_elsewhere.add(self._identity(node))
            for referrer, reference in other.referrers.get("?" + plain_name(symbol.name), ()):
                if reference.use != "table" and self._means(reference, unit, node):
                    yield Node(unit, referrer.key), reference.use

    def _means(self, reference: Reference, unit: str, node: Node) -> bool:
        # Library code that calls back into a program does so when that program runs.
        home = node.unit if self._neighbours.has_main(node.unit) else unit
        targets = self._linker(home).targets(reference, unit)
        if node not in targets:
            return False
        if len(targets) > 1 and reference.use not in ("virtual", "name"):
            self._ambiguous.add(self._identity(node))
        return True


def _calls_own_copy(symbols: SymbolIndex, symbol: Symbol) -> bool:
    copy = symbols.by_key.get(symbol.key)
    return bool(copy and copy.span == symbol.span) and any(
        referrer is not copy and referrer.kind != "variable" and reference.use != "table"
        for referrer, reference in symbols.referrers.get(symbol.key, ())
    )
