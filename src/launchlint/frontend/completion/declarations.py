"""The header that declares what the code uses and nothing else declares."""

from __future__ import annotations

import os
from typing import Literal

from launchlint.frontend.clang.inputs import STAND_INS
from launchlint.frontend.clang.parsing import GUESSES_PREFIX
from launchlint.frontend.completion.uses import OPAQUE_VALUE
from launchlint.ir.program import Language

PATH = os.path.join(STAND_INS, f"{GUESSES_PREFIX}_names.h")
Kind = Literal["type", "function", "kernel", "variable", "decoration", "statements", "elision"]
UNSIZED_ARRAY = "unsized_array"  # the type of an array whose bound is not declared
_NAMES_LISTED = 4


class Declarations:
    def __init__(self, language: Language) -> None:
        self.has_classes = language in ("cuda", "c++")
        self._language = language
        self.headers: dict[str, None] = {}
        self.type_headers: dict[str, None] = {}  # which only a guessed variable's type needs
        self.from_library: dict[str, str] = {}  # as written, with the qualified name
        self.kinds: dict[str, Kind] = {}
        self.variables: dict[str, tuple[str, bool]] = {}  # the type, and whether it is changed
        self.members: dict[str, dict[str, None]] = {OPAQUE_VALUE: {}}
        self.overloads: dict[str, None] = {}  # declared functions that are given a guessed value
        self.ends_itself: dict[str, bool] = {}  # of a macro for statements: no `;` follows it
        self.inputs = False  # whether undeclared variables may be taken as the user's choice

    def text(self) -> bytes:
        lines = ["#pragma clang system_header"]
        lines += [f"#include <{name}>" for name in self.headers | self.type_headers]
        for name, full in self.from_library.items():
            space = name.partition("::")[0]
            if name != full:
                lines.append(
                    f"using {full};" if space == name else f"namespace {space} = std::{space};"
                )
        if self.kinds and self._language != "opencl":
            lines.append(f"#include <{GUESSES_PREFIX}.h>")
        if self.kinds:
            lines += map(self._type, (OPAQUE_VALUE, *self._named("type")))
        lines += [f"#define {name}" for name in self._named("decoration")]
        for name in self._named("statements"):
            lines.append(f"#define {name} __ll_elided()" + ";" * self.ends_itself[name])
        for name in self._named("function"):
            head = f"template <class... A> __LL_ANYWHERE {OPAQUE_VALUE} &{name}(A &&...)"
            lines.append(head + " __LL_UNKNOWN_BODY")
        for space, _, name in (full.rpartition("::") for full in self.overloads):
            overload = f"__LL_UNKNOWN_OVERLOAD({name})"
            lines.append(f"namespace {space} {{ {overload} }}" if space else overload)
        for name in self._named("kernel"):
            lines.append(f"template <class... A> __global__ void {name}(A...);")
        lines += map(self._variable, self._named("variable"))
        return "\n".join([*lines, ""]).encode("latin-1")

    def _named(self, kind: Kind) -> list[str]:
        return [name for name, each in self.kinds.items() if each == kind]

    def _type(self, name: str) -> str:
        if not self.has_classes:  # an enumeration takes arithmetic, and keeps a name of its own
            return f"typedef enum __attribute__((packed)) {name} {{ {name}$0 }} {name};"
        members = "".join(
            f" static {self._on_both_sides()}{OPAQUE_VALUE} &{member};"
            for member in self.members.get(name, ())
        )
        kind = "VALUE" if name == OPAQUE_VALUE else "TYPE"
        return f"struct {name} : __ll_any {{ __LL_UNKNOWN_{kind}({name}){members} }};"

    def _on_both_sides(self) -> str:
        return "__attribute__((device)) " * (self._language == "cuda")

    def _variable(self, name: str) -> str:
        type, changed = self.variables[name]
        mark = '__attribute__((annotate("ll:input"))) ' * (self.inputs and type != OPAQUE_VALUE)
        const = "const " * (not changed)
        return f"extern {mark}{self._on_both_sides()}__typeof__({type}) {const}{name};"

    def assumed(self) -> list[str]:
        said = [f"`#include <{header}>`" for header in self.headers]
        said += ["`using namespace std`"] * any(a != b for a, b in self.from_library.items())
        shown = [name.replace("$$", "::").partition("$")[0] for name in self.kinds]
        names = [
            f"`{name}`"
            for name in dict.fromkeys(shown)
            if not name.startswith(("left_out", "__ll", UNSIZED_ARRAY))
        ]
        if names:
            more = len(names) - _NAMES_LISTED
            listed = ", ".join(names[:_NAMES_LISTED]) + f" and {more} more" * (more > 0)
            said.append(f"declarations of {listed}")
        return said
