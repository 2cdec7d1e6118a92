"""Finds or guesses a declaration for each name that clang misses."""

from __future__ import annotations

import re

from launchlint.frontend.clang import kinds
from launchlint.frontend.clang.libclang import Cursor, api, lazy
from launchlint.frontend.clang.parsing import Error, Parse, Position
from launchlint.frontend.completion import declarations, pasted
from launchlint.frontend.completion.declarations import Declarations
from launchlint.frontend.completion.draft import Change, Draft
from launchlint.frontend.completion.edits import Edits
from launchlint.frontend.completion.library_names import library_names
from launchlint.frontend.completion.uses import (
    OPAQUE_VALUE,
    Use,
    all_uses,
    callee_of,
    is_only_measured,
    use_at,
)

_TYPEDEF = 20
_AFTER_PARAMETERS = ("{", ":", "const", "override", "noexcept")
_UNDECLARED = re.compile(
    r"(?:use of undeclared identifier|unknown type name|no template named) '([\w$]+)'(?! in)"
    r"|no (?:member|type|template) named '(\w+)' in (?:the global )?namespace"
    r"|(?:implicit instantiation of undefined template) 'std::(\w+)"
    r"|(expected class name|expected namespace name)"
)
_NO_MEMBER = re.compile(r"no member named '\w+' in (?:.*\(aka )?'(?:const )?([\w$]+)'")
_NO_MATCH = re.compile(r"no matching function for call to '(\w+)'")
_TOO_FEW = re.compile(r"too few arguments|no matching function for call")
# Only the first C++ bindings of OpenCL have sources that are pairs, and a template `size_t`.
_FIRST_BINDINGS = re.compile(r"(?s)\bSources\b.*?(?:\b|_)pair\b|\bcl::size_t\s*<")
_BUILT_IN = re.compile(
    r"(?:const |unsigned |struct |[ *]|\b(?:void|bool|char|short|int|long|float|double)\b)+"
)


class Names:
    """One round of declaring names."""

    def __init__(self, parse: Parse, edits: Edits, declared: Declarations) -> None:
        self._parse = parse
        self._edits = edits
        self._declared = declared
        self._prototyped = edits.prototyped
        self._tried = set(declared.from_library)  # an error about these again is of another kind
        self._included = set(declared.headers)
        self._changes: dict[Draft, list[Change]] = {}
        self._uses: dict[str, list[tuple[Draft, Use, Error]]] = {}

    def answer(self) -> bool:
        headers = len(self._declared.headers), len(self._declared.from_library)
        for error in self._parse.errors:
            file, offset = self._parse.spelled(error.location)
            if file is None:
                file, offset = self._use_of_unknown_macro(error)
            if file is not None and not file.library and not error.file.library:
                self._read(error, file.path, offset)
        unknown = {
            name: uses for name, uses in self._uses.items() if not self._is_found(name, uses)
        }
        # What a header declares says more about the other names, so those wait for it.
        if headers == (len(self._declared.headers), len(self._declared.from_library)):
            for name, uses in unknown.items():
                self._guess(name, uses)
        return any([draft.change(changes) for draft, changes in self._changes.items()])  # noqa: C419

    def _use_of_unknown_macro(self, error: Error) -> Position:
        """A macro whose value a build leaves unknown is given to clang as `-DNAME=NAME`."""
        name = "".join(re.findall(r"'(\w+)'", error.message)[:1])
        if f"{name}={name}" in self._parse.request.defines:
            if error.file.text.startswith(name, error.offset):
                return Position(error.file, error.offset)
            if error.message.startswith("unknown type"):  # it is used through another macro
                self._declared.kinds[name] = "type"
        return Position(None, 0)

    def _read(self, error: Error, path: str, offset: int) -> None:
        message, declared = error.message, self._declared
        member, mismatch = _NO_MEMBER.match(message), _NO_MATCH.match(message)
        if not (member or _UNDECLARED.match(message) or _TOO_FEW.match(message)):
            return
        draft = self._edits.draft(self._parse, path)
        stream = draft.tokens
        position = stream.at(offset)
        if member:
            owner = member[1]
            if owner == OPAQUE_VALUE or declared.kinds.get(owner) == "type":
                self._add_members(draft, position, owner)
        elif mismatch and mismatch[1] in declared.from_library and declared.has_classes:
            declared.kinds[mismatch[1]] = "function"  # a namesake of the library's
        elif _TOO_FEW.match(message):
            self._fill_arguments(draft, position)
        elif stream.text(position).replace("$", "_").isidentifier():
            if message.startswith("implicit"):
                self._include("std::" + message.partition("std::")[2].partition("<")[0], "")
                return
            if message.startswith("expected namespace"):
                self._include_namespace(stream.text(position))
                return
            use = use_at(stream, position)
            name = "".join(token.text for token in stream.all[use.first : use.after])
            self._uses.setdefault(name, []).append((draft, use, error))

    def _change(self, draft: Draft, *changes: Change) -> None:
        self._changes.setdefault(draft, []).extend(changes)

    def _add_members(self, draft: Draft, position: int, owner: str) -> None:
        """The member, and those of its result that the same expression goes on to."""
        stream = draft.tokens
        while stream.text(position).isidentifier():
            self._declared.members.setdefault(owner, {})[stream.text(position)] = None
            after = stream.after_template_arguments(position + 1)
            if stream.text(after) == "(":
                self._change(draft, Change(stream[position].end, stream[after].start, ""))
            position = after if stream.text(after) == "(" else position + 1
            while stream.text(position) in ("(", "["):
                position = stream.closer(position) + 1
            if stream.text(position) not in (".", "->"):
                return
            owner, position = OPAQUE_VALUE, position + 1

    def _fill_arguments(self, draft: Draft, position: int) -> None:
        """Where `...` stood for the last arguments, gives as many as the function takes."""
        stream = draft.tokens
        while stream.text(position) not in (")", ";", ""):
            position = stream.closer(position) if stream.text(position) == "(" else position + 1
        written = draft.written_as(stream[position - 1].end, stream[position].start)
        if written.strip(", \t\n").startswith((".", "\xe2")):
            name, commas = callee_of(stream, position)
            given = commas + (stream.text(position - 1) != "(")
            wanted = len(self._functions[name].parameters) if name in self._functions else 0
            at = stream[position].start
            added = "".join(f",{pasted.LEFT_OUT}{at}${n}" for n in range(given, wanted))
            self._change(draft, Change(at, at, added if given else added[1:]))

    def _include(self, full: str, written: str) -> bool:
        known = library_names(self._parse.request.language).get(full)
        if full.startswith("cl::") and _FIRST_BINDINGS.search(self._parse.main.code):
            known = known and known._replace(header="CL/cl.hpp")
        if known is not None:
            self._declared.headers[known.header] = None
            self._declared.from_library[written or full] = full
        return known is not None

    def _include_namespace(self, name: str) -> bool:
        """Whether that added a header."""
        names = library_names(self._parse.request.language)
        header = next((names[full].header for full in names if full.startswith(f"{name}::")), None)
        if header is None or header in self._included:
            return False
        self._declared.headers[header] = None
        return True

    def _is_found(self, name: str, uses: list[tuple[Draft, Use, Error]]) -> bool:
        """Whether the name is the library's, or a function that the file defines further down."""
        draft, use, _ = uses[0]
        language, plain = self._parse.request.language, name.partition("<")[0]
        if language == "opencl":
            return False
        if plain in self._project_names:
            return self._declare_earlier(plain, draft, use) or True
        names = library_names(language)
        parts = plain.split("::")
        for length in range(len(parts), 0, -1):  # `std::chrono::steady_clock::now`
            written = "::".join(parts[:length])
            for full in (written, f"std::{written}"):
                if full not in names or written in self._tried:
                    continue
                shape = names[full].shape
                fits = use.is_called or "::" in plain or plain != name
                if fits or shape == "value" or (shape == "type" and use.is_type) or plain == "endl":
                    return self._include(full, written)
        in_c = names.get(plain.removeprefix("std::")) if plain not in self._tried else None
        if in_c is not None and plain.startswith("std::"):
            self._declared.headers["c" + in_c.header.removesuffix(".h")] = None
            self._declared.from_library[plain] = plain
            return True
        # A namespace may take its names from another, as `torch` does from `at`.
        return len(parts) > 1 and parts[0] != "std" and self._include_namespace(parts[0])

    def _declare_earlier(self, name: str, draft: Draft, use: Use) -> bool:
        """Copies a function's head to before the definition that uses it."""
        stream = draft.without_directives()
        found = list(pasted.chunks(stream))
        at = use.stream[use.first].start
        user = next((each for each in found if stream[each.last].end > at), None)
        for chunk in found if user and name not in self._prototyped else ():
            if chunk.words[-3:] == [name, "(", "{"] and user and chunk.first > user.first:
                body = next(p for p in range(chunk.first, chunk.last) if stream.text(p) == "{")
                head = " ".join(token.text for token in stream.all[chunk.first : body])
                start = stream[user.first].start
                self._change(draft, Change(start, start, f"{head}; "))
                self._prototyped.add(name)
                self._edits.note(f"a prototype of `{name}`")
        return name in self._prototyped

    def _guess(self, name: str, uses: list[tuple[Draft, Use, Error]]) -> None:
        declared, language = self._declared, self._parse.request.language
        plain = name.partition("<")[0]
        if plain in self._project_names or name in declared.kinds:
            return
        found = [use for _, use, _ in uses]
        named_as_type = any(
            error.message.startswith(("unknown type", "no type", "expected class"))
            for *_, error in uses
        )
        kind: declarations.Kind
        if self._defines_method(*uses[0][:2]) or self._stands_for_statements(name, uses):
            return
        if language != "opencl" and "::" not in name and all(use.is_decoration for use in found):
            kind = "decoration"
        elif named_as_type or any(use.is_type for use in found) or is_only_measured(found[0]):
            kind = "type"
        elif any(use.is_launched for use in found):
            kind = "kernel"
        else:
            kind = "function" if any(use.is_called for use in found) else "variable"
        if language == "opencl" and (kind != "type" or found[0].is_decoration):
            return  # only a build can say what a value is
        if kind in ("function", "kernel") and not declared.has_classes:
            return
        word = _one_word(name if kind in ("type", "variable") else plain)
        if word != name and self._parse.request.text is None:
            for draft, use, _ in uses:
                start = use.first - (use.before() in ("typename", "::"))
                self._change(
                    draft, Change(use.stream[start].start, use.stream[use.after - 1].end, word)
                )
        if declared.kinds.setdefault(word, kind) == "variable" and word not in declared.variables:
            declared.variables[word] = self._variable(word, found)

    def _stands_for_statements(self, name: str, uses: list[tuple[Draft, Use, Error]]) -> bool:
        """Such a macro may guard, free or return, just as a part that is left out."""
        request = self._parse.request
        if request.language == "opencl" or not name.isidentifier():
            return False
        if not any(
            use.is_statement and pasted.in_body(use.stream, use.first) for _, use, _ in uses
        ):
            return False
        self._declared.kinds[name] = "statements"
        self._declared.ends_itself[name] = any(use.following() != ";" for _, use, _ in uses)
        return True

    def _variable(self, name: str, found: list[Use]) -> tuple[str, bool]:
        """Clang does not report every use, so all of the file's are read."""
        uses = [*found, *all_uses(found[0].stream, name)]
        implied = [pair for use in uses for pair in use.implied_types(self._signature)]
        type = max(implied, key=lambda pair: pair[0], default=(0, "int"))[1]
        if not self._can_be_named(type):
            type = OPAQUE_VALUE
        return type, any(use.is_changed for use in uses) or type == OPAQUE_VALUE

    def _can_be_named(self, type: str) -> bool:
        """The guessed header comes first, so it includes the stand-in that declares the type."""
        names = library_names(self._parse.request.language)
        words = re.findall(r"[\w:]+", _BUILT_IN.sub(" ", type.replace(OPAQUE_VALUE, "")))
        if not all(word in names for word in words):
            return False
        self._declared.type_headers.update(dict.fromkeys(names[word].header for word in words))
        return True

    def _defines_method(self, draft: Draft, use: Use) -> bool:
        """`int Solver::step() {` without the class becomes a function of that name."""
        stream = use.stream
        is_method = stream.text(use.after - 2) in ("::", "~") and use.is_called
        if not is_method or stream.text(stream.closer(use.after) + 1) not in _AFTER_PARAMETERS:
            return False
        if stream.depth(use.first) and not use.before().isidentifier():
            return False
        name = _one_word("".join(token.text for token in stream.all[use.first : use.after]))
        typed = use.before().isidentifier() or use.before() in ("*", "&", ">")
        start, end = stream[use.first].start, stream[use.after - 1].end
        self._change(draft, Change(start, end, name if typed else f"void {name}"))
        self._change(draft, *pasted.as_free_function(stream, use.after))
        self._edits.note(f"that `{stream.text(use.first)}` has the members that are used")
        return True

    @lazy
    def _top_level(self) -> list[Cursor]:
        found = list(self._parse.outermost)
        for cursor in found:
            found += cursor.children if cursor.kind == kinds.LINKAGE else ()
        return found

    @lazy
    def _project_names(self) -> set[str]:
        """A second declaration of these would clash with the project's own."""
        own = (c for c in self._top_level if not api.Location_isInSystemHeader(c.location))
        named = kinds.RECORDS | kinds.TEMPLATES | {kinds.FUNCTION, kinds.VARIABLE, _TYPEDEF}
        return {cursor.spelling for cursor in own if cursor.kind in named}

    @lazy
    def _functions(self) -> dict[str, Cursor]:
        plain = (cursor for cursor in self._top_level if cursor.kind == kinds.FUNCTION)
        return {cursor.spelling: cursor for cursor in plain}

    def _signature(self, name: str, index: int) -> str | None:
        """The guessed header comes first, so it cannot name the project's own types."""
        function = self._functions.get(name)
        if function is None or index >= len(function.parameters):
            return None
        written = (
            api.getResultType(function.type) if index < 0 else api.getArgType(function.type, index)
        )
        canonical: str = written.canonical.spelling.replace("__restrict", "").removesuffix("const")
        spelling: str = written.spelling
        if _BUILT_IN.fullmatch(canonical.removesuffix("&")):
            return None if canonical == "void" else canonical
        if self._parse.in_library(function):
            return None if "[" in spelling else spelling
        return OPAQUE_VALUE if self._declared.has_classes else None


def _one_word(name: str) -> str:
    """`cv::Mat` as an identifier of the same length."""
    return re.sub(r"[^\w]", "$", name)
