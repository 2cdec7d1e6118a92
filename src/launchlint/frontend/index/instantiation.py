"""Lines to append to a file, so that clang shows instantiations that it would otherwise hide."""

from __future__ import annotations

import re
from collections.abc import Iterator

from launchlint.frontend.clang import kinds
from launchlint.frontend.clang.contents import Contents
from launchlint.frontend.clang.libclang import Cursor
from launchlint.frontend.clang.parsing import Parse, SourceFile
from launchlint.frontend.index.expansion import instantiating_uses
from launchlint.frontend.index.sites import Sites
from launchlint.frontend.index.symbols import qualified_name
from launchlint.frontend.index.top_level import TopLevel

PREFIX = "__launchlint_"
_EXPLICIT = re.compile(r"\btemplate\s+(?!\s|<|class\b|struct\b|union\b)([^;{}#\"]*\))\s*;")
_DECLARATOR = re.compile(r"(.*?[\s*&])((?:\w+\s*::\s*)*\w+\s*(?:<.*>)?)\s*$", re.DOTALL)
_SPECIFIERS = re.compile(r"\b(?:__global__|__device__|__host__|__forceinline__|static|inline)\b")


def explicit_instantiations(parse: Parse, top_level: TopLevel) -> list[str]:
    if parse.request.language not in ("cuda", "c++"):
        return []
    found = [each for file in parse.project_files for each in _written(parse, file)]
    for offset, text in instantiating_uses(parse, top_level):
        found += [(parse.main, offset, match[1]) for match in _instantiations_in(text + ";")]
    pointers = ((file, offset, _pointer_to(written)) for file, offset, written in found)
    return [
        _in_namespaces(
            _namespaces_at(top_level, file, offset), f"static auto {PREFIX}e{number} = {pointer};"
        )
        for number, (file, offset, pointer) in enumerate(pointers)
        if pointer
    ]


def plausible_instantiations(parse: Parse, top_level: TopLevel, sites: Sites) -> list[str]:
    """For the main file's launchers that nothing instantiates, with `float` for each type.

    A header's are left to the files that use them. A value parameter is never made up, since a
    finding or a proof would rest on it.
    """
    templates = {}
    for file, offset in sites.absent():
        holder = top_level.enclosing(file, offset) if file is parse.main else None
        if holder and holder.kind == kinds.FUNCTION_TEMPLATE and not parse.is_skipped(file, offset):
            templates[holder.declared] = holder
    for file, offset in sites.carried if templates else ():
        if holder := top_level.enclosing(file, offset):
            templates.pop(holder.declared, None)
    lines = []
    for template in templates.values():
        parameters = [c for c in template.children if c.kind in kinds.TEMPLATE_PARAMETERS]
        required = [each for each in parameters if "=" not in _text(parse, each)]
        _, start, _ = top_level.range_of(template)
        is_member = template.parent is not None and template.parent.kind in kinds.RECORDS
        if not is_member and all(each.kind == kinds.TYPE_PARAMETER for each in required):
            name = f"{qualified_name(template)}<{', '.join('float' for _ in required)}>"
            lines.append(f"static auto {PREFIX}{start} = &{name};")
    return lines


def _text(parse: Parse, cursor: Cursor) -> str:
    return parse.main.code[parse.written(cursor.start).offset : parse.written(cursor.end).offset]


def _written(parse: Parse, file: SourceFile) -> Iterator[tuple[SourceFile, int, str]]:
    for offset, declaration in file.contents.scanned(_instantiations):
        if not parse.is_skipped(file, offset):
            yield file, offset, declaration


def _instantiations(contents: Contents) -> list[tuple[int, str]]:
    code = contents.without_directives() if "template" in contents.text else ""
    return [(match.start(), match[1]) for match in _instantiations_in(code)]


def _instantiations_in(code: str) -> Iterator[re.Match[str]]:
    for match in _EXPLICIT.finditer(code):
        before = code[max(match.start() - 200, 0) : match.start()].rstrip()
        if not before.endswith(("extern", ".", "->", "::")):
            yield match


def _pointer_to(declaration: str) -> str | None:
    """`template void f<int>(int *);` has no cursor, but a pointer to that function has."""
    head, parameters = _split_parameters(_SPECIFIERS.sub("", declaration))
    declarator = _DECLARATOR.fullmatch(_hide_spaces_in_arguments(head))
    if declarator is None:
        return None
    result, name = (part.replace("\0", " ") for part in declarator.groups())
    return f"static_cast<{result}(*){parameters}>(&{name})"


def _split_parameters(declaration: str) -> tuple[str, str]:
    depth = 0
    for index in reversed(range(len(declaration))):
        depth += (declaration[index] == ")") - (declaration[index] == "(")
        if depth == 0:
            return declaration[:index], declaration[index:]
    return "", ""


def _hide_spaces_in_arguments(head: str) -> str:
    depth = 0
    characters = []
    for character in head:
        depth += (character == "<") - (character == ">")
        characters.append("\0" if depth and character.isspace() else character)
    return "".join(characters)


def _namespaces_at(top_level: TopLevel, file: SourceFile, offset: int) -> list[str]:
    found = []
    for namespace in top_level.of_kind(frozenset({kinds.NAMESPACE})):
        holder, start, end = top_level.range_of(namespace)
        if holder is file and start <= offset < end:
            found.append(namespace.spelling)
    return found


def _in_namespaces(names: list[str], line: str) -> str:
    return "".join(f"namespace {name} {{ " for name in names) + line + " }" * len(names)
