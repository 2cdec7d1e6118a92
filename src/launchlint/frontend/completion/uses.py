"""What the uses of an undeclared name say about it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from launchlint.frontend.completion.draft import Tokens

_BUILT_IN_TYPES = frozenset(
    ("void", "bool", "char", "short", "int", "long", "unsigned", "signed", "float", "double")
)
_SPECIFIERS = _BUILT_IN_TYPES | {"static", "inline", "extern", "struct", "class", "template"}
_SPECIFIERS |= {"__global__", "__device__", "__host__", "constexpr", "virtual", "typedef"}
_BEFORE_A_TYPE = frozenset(("new", "typename", "public", "private", "protected", "const"))
_STATEMENT_STARTS = frozenset(("", ";", "{", "}", "static", "extern", "__shared__"))
_NOT_NAMES = frozenset(("and", "or", "xor", "else"))
_ARITHMETIC = frozenset(("+", "-", "*", "/", "%", "<", ">", "<=", ">="))
_LAUNCH_MACROS = {
    "hipLaunchKernelGGL": 5,
    "hipExtLaunchKernelGGL": 8,
}  # what precedes the arguments
OPAQUE_VALUE = "__ll_value"

# The type of a function's parameter, or with -1 of its result; None if it is not known.
Signatures = Callable[[str, int], str | None]


class Use(NamedTuple):
    """A name, with its qualifiers and template arguments, from `first` up to `after`."""

    stream: Tokens
    first: int
    after: int

    def before(self, steps: int = 1) -> str:
        return self.stream.text(self.first - steps)

    def following(self, steps: int = 0) -> str:
        return self.stream.text(self.after + steps)

    @property
    def is_called(self) -> bool:
        return self.following() == "("

    @property
    def is_launched(self) -> bool:
        return self.following() == "<<<"

    @property
    def is_decoration(self) -> bool:
        """A macro such as `EXPORT`, before or within a whole declaration, or alone in a class."""
        following, then = self.following(), self.following(1)
        if following in _SPECIFIERS or (following in ("public", "private") and then == ":"):
            return True
        named = following.isidentifier() and following not in ("const", "operator", "__restrict__")
        return named and (
            self.before() in _BUILT_IN_TYPES or (then.isidentifier() and then != "const")
        )

    @property
    def is_statement(self) -> bool:
        """A name alone does nothing, so it is a macro for statements, such as `CLEAN_UP;`."""
        stream, name = self.stream, self.stream[self.first]
        keyword = stream.text(stream.enclosing(self.first - 1)[0] - 1)
        starts = self.before() in (";", "{", "}", "else") or (
            self.before() == ")" and keyword in ("if", "for", "while")
        )
        semicolon = self.first - 1 if self.before() == ";" else self.first
        in_for = stream.text(stream.enclosing(semicolon)[0]) == "("
        if not starts or in_for or self.after != self.first + 1:
            return False
        ends = self.following().isidentifier() or (self.following() == "}" and self.before() != "{")
        return self.following() == ";" or (
            ends and name.text.isupper() and stream.ends_line(self.first)
        )

    @property
    def is_type(self) -> bool:
        before, following = self.before(), self.following()
        stars = 0
        while self.following(stars) in ("*", "&", "const"):
            stars += 1
        then = self.following(stars)
        if before in _BEFORE_A_TYPE or (following.isidentifier() and following not in _NOT_NAMES):
            return True
        if stars and (
            then in (")", ">", ",") or (before in _STATEMENT_STARTS and then.isidentifier())
        ):
            return True
        if (before, following) == ("(", ")"):
            return self.following(1)[:1].isalnum() and not self.before(2).isidentifier()  # a cast
        if (before, self.before(3)) == ("=", "using") or following == "{":
            return before != ")" and following != "("
        return before == "<" and self.stream.after_template_arguments(self.first - 1) >= self.after

    @property
    def is_changed(self) -> bool:
        following = self.following()
        assigns = following.endswith("=") and following not in ("==", "!=", "<=", ">=")
        return (
            assigns
            or self._has_address_taken
            or not {following, self.before()}.isdisjoint(("++", "--"))
        )

    @property
    def _has_address_taken(self) -> bool:
        return self.before() == "&" and self.before(2) in ("(", ",", "=", ")", "{")

    def implied_types(self, signatures: Signatures) -> Iterator[tuple[int, str]]:
        """Types that this use of a variable suggests, each with its weight."""
        stream, following = self.stream, self.following()
        if following in (".", "->"):
            yield (
                (4, "dim3")
                if self.following(1) in "xyz" and following == "."
                else (5, OPAQUE_VALUE)
            )
        if following == "[":
            yield 1, f"{OPAQUE_VALUE} *"
        if following == "=" and (assigned := self._assigned_type(signatures)):
            yield 3, assigned
        if (self.before(), following) == ("=", ";") and self.before(3) in _BUILT_IN_TYPES:
            yield 3, self.before(3)
        if not _ARITHMETIC.isdisjoint((self.before(), following)) and self.before(2) not in "(,;=":
            yield 1, "int"
        if (self.before(), self.before(3), self.before(6)) == ("&", ")", "sizeof"):
            measured = self.before(4)  # a size, and then the address of what has that size
            if measured in _BUILT_IN_TYPES or measured.startswith(("cl_", "size_t")):
                yield 4, measured
        opener, index = stream.enclosing(self.first)
        if following not in (",", ")", ">>>") or opener < 0:
            return
        if stream.text(opener) == "<<<":
            yield 0, "cudaStream_t" if index == 3 else "int"
        elif declared := signatures(*_parameter(stream, opener, index)):
            if self._has_address_taken:
                target = declared.removeprefix("const ").removesuffix("*").strip()
                yield (
                    (0, OPAQUE_VALUE)
                    if target == "void"
                    else (1 if "void" in target else 3, target)
                )
            elif self.before() in ("(", ",") and "void" in declared:
                yield 1, "void *"
            elif self.before() in ("(", ","):
                yield 3, declared.removeprefix("const ").removesuffix("&")

    def _assigned_type(self, signatures: Signatures) -> str | None:
        stream, value = self.stream, self.after + 1
        if stream.text(value) == "(" and stream.text(stream.closer(value) - 1) == "*":
            cast = stream.all[value + 1 : stream.closer(value)]
            if all(token.text in _BUILT_IN_TYPES | {"*", "const"} for token in cast):
                return " ".join(token.text for token in cast)
        return signatures(stream.text(value), -1) if stream.text(value + 1) == "(" else None


def all_uses(stream: Tokens, name: str) -> list[Use]:
    places = stream.positions.get(name, ())
    return [Use(stream, at, at + 1) for at in places if stream.text(at - 1) not in (".", "->")]


def is_only_measured(use: Use) -> bool:
    """`sizeof(x)` fits a type and a variable, so the other uses decide."""
    uses = all_uses(use.stream, use.stream.text(use.after - 1))
    return all(each.before(2) == "sizeof" and each.following() == ")" for each in (use, *uses))


def _parameter(stream: Tokens, opener: int, index: int) -> tuple[str, int]:
    """The function that gets this argument, and as which parameter."""
    callee = _callee(stream, opener)
    before = _LAUNCH_MACROS.get(callee)
    if before is not None and index >= before:
        return stream.text(opener + 1), index - before
    return callee, index


def _callee(stream: Tokens, opener: int) -> str:
    name = opener - 1
    if stream.text(name) == ">>>":
        name = stream.enclosing(name)[0] - 1
    while stream.text(name) == ">" or (
        name >= 0 and "<" in (stream.text(name), stream.text(name - 1))
    ):
        name -= 1
    return stream.text(name)


def callee_of(stream: Tokens, position: int) -> tuple[str, int]:
    """The function whose arguments are open at this position, and how many commas they have."""
    opener, commas = stream.enclosing(position)
    return _callee(stream, opener), commas


def use_at(stream: Tokens, position: int) -> Use:
    first = position
    while stream.text(first - 1) == "::" and stream.text(first - 2).isidentifier():
        first -= 2
    if stream.text(first) == "return":
        first += 2
    after = position + 1
    while True:
        with_arguments = stream.after_template_arguments(after)
        if not stream.text(with_arguments)[:1].isdigit():  # else `a < b > 3`
            after = with_arguments
        tilde = stream.text(after + 1) == "~"
        if stream.text(after) != "::" or not stream.text(after + 1 + tilde).isidentifier():
            return Use(stream, first, after)
        after += 2 + tilde
