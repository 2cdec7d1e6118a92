"""What the lowering of one parse shares between its functions."""

from bisect import bisect_left, bisect_right
from typing import NamedTuple

from launchlint.frontend.clang import kinds
from launchlint.frontend.clang.libclang import Cursor, lazy
from launchlint.frontend.clang.parsing import Error, Parse, SourceFile
from launchlint.frontend.index.classes import Classes
from launchlint.frontend.index.comments import Comments
from launchlint.frontend.index.macros import Macros
from launchlint.frontend.index.privacy import Privacy
from launchlint.frontend.index.repairs import Repairs
from launchlint.frontend.index.sites import Sites
from launchlint.frontend.index.symbols import Symbols
from launchlint.frontend.index.top_level import TopLevel
from launchlint.frontend.index.typetable import TypeTable
from launchlint.ir import nodes as ir
from launchlint.ir.source import Span
from launchlint.ir.types import Type


class Capture(NamedTuple):
    """A field of a closure."""

    offset: int
    field: Type
    name: str  # "this" for the object
    declared: int  # identifies the captured variable


class Context:
    def __init__(self, parse: Parse, repairs: Repairs, host_side: "Context | None" = None) -> None:
        self.parse = parse
        self.repairs = repairs
        self.host_side = host_side
        self.types: TypeTable = TypeTable(parse, host_side.types.records if host_side else {})
        self.classes = Classes(self.types)
        self.symbols = Symbols(parse, self.classes)
        self.top_level = TopLevel(parse)
        self.privacy = Privacy(parse, self.top_level)
        self.macros = Macros(parse)
        self.sites = Sites(parse, self.macros, self.top_level)
        self.comments = Comments(parse, self.top_level)
        self.errors = repairs.errors(parse) + [
            e for e in parse.errors if not repairs.is_appended(e)
        ]
        self.failed_templates: dict[int, tuple[Cursor, list[Error]]] = {}
        self.too_deep: Span | None = None  # the first code that was lost for its depth
        self.captures: dict[str, list[Capture]] = {}  # by the closure's type
        self.static_values: dict[str, ir.Expr | None] = {}  # of static locals, by key
        self._callees: dict[int, Cursor] = {}
        self._values: dict[int, int | float | None] = {}
        self.late_statics: set[str] = set()  # those whose first value is no constant
        # `__shared__` locals that a lambda uses: it does not capture them, so they are globals.
        self.shared_with_lambdas: set[int] = set()

    def value_of(self, node: Cursor, identity: int) -> int | float | None:
        """`identity` is that of the node, which instantiations share, or of what it names."""
        if identity not in self._values:
            self._values[identity] = node.evaluate()
        return self._values[identity]

    def named_by(self, node: Cursor) -> Cursor | None:
        """One cursor for all calls of a function, so that clang is asked about it only once."""
        named = node.referenced
        if named is None or named.kind not in kinds.FUNCTIONS:
            return named
        return self._callees.setdefault(named.declared, named)

    def anew(self, host_side: "Context | None") -> "Context":
        """For another lowering of the same parse."""
        return Context(self.parse, self.repairs, host_side)

    @lazy
    def _errors_by_file(self) -> dict[SourceFile, list[Error]]:
        found: dict[SourceFile, list[Error]] = {}
        for error in sorted(self.errors, key=_offset):
            found.setdefault(error.file, []).append(error)
        return found

    def errors_in(self, cursor: Cursor) -> list[Error]:
        """Those in its text, and in the whole use of a macro that it starts or ends in."""
        if not self.errors:
            return []
        file, start = self.parse.written(cursor.start)
        errors = self._errors_by_file.get(file) if file else None
        if file is None or not errors:
            return []
        end = max(self.parse.written(cursor.end).offset - 1, start)
        return errors[
            bisect_left(errors, start, key=_offset) : bisect_right(errors, end, key=_offset)
        ]


def _offset(error: Error) -> int:
    return error.offset
