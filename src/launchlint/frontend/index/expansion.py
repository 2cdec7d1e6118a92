"""What the macros that instantiate templates expand to, from clang's own preprocessor."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import closing

from launchlint.frontend.clang import kinds
from launchlint.frontend.clang.contents import Contents
from launchlint.frontend.clang.parsing import DECLARATIONS_ONLY, Parse, SourceFile
from launchlint.frontend.index.strings import literal_text
from launchlint.frontend.index.top_level import TopLevel
from launchlint.source.tokens import DIRECTIVE

_DEFINITION = re.compile(r"[ \t]*#[ \t]*define[ \t]+(\w+)(.*)", re.DOTALL)
_INSTANTIATES = re.compile(r"\btemplate[\s\\]+(?![\s\\<]|class\b|struct\b|union\b)")
_USE = re.compile(r"(?:^|(?<=[;{})]))\s*(\w+)\b(\s*\((?:[^();{}]|\([^();{}]*\))*\))?")
_TEMPLATE_HEAD = re.compile(r"\btemplate\s*<")
_WORD = re.compile(r"\w+")
_MARK = "__launchlint_text_"
_QUOTING = ("-D__ll_quoted(...)=#__VA_ARGS__", "-D__ll_expanded(...)=__ll_quoted(__VA_ARGS__)")


def instantiating_uses(parse: Parse, top_level: TopLevel) -> Iterator[tuple[int, str]]:
    """For each use of such a macro in the main file: its offset, and the text that it gives.

    A file with no template of its own is left out. Libraries generate those by the hundred, only
    to compile a header's kernels in parallel, and each would cost as much as the header.
    """
    main = parse.main
    has_template = _TEMPLATE_HEAD.search(main.code)
    names = _instantiating_macros(parse.project_files) if has_template else set()
    code = main.contents.without_directives() if names else ""
    uses = [
        use
        for use in _USE.finditer(code)
        if not names.isdisjoint(_WORD.findall(use[0]))
        and top_level.enclosing(main, use.start(1)) is None
    ]
    if not uses:
        return
    # In its place, since such a macro is often undefined right after its uses.
    text = main.text
    for use in reversed(uses):
        start, end = use.start(1), use.end()
        quoted = f"const char *{_MARK}{start} = __ll_expanded({text[start:end]});"
        text = text[:start] + quoted + text[end:]
    request = parse.request._replace(flags=(*parse.request.flags, *_QUOTING))
    texts = {**parse.overrides, main.name: text.encode("latin-1")}
    with closing(Parse(request, texts, options=DECLARATIONS_ONLY)) as probe:
        for variable in TopLevel(probe).of_kind(frozenset({kinds.VARIABLE})):
            if variable.spelling.startswith(_MARK):
                literals = (each for each in variable.descendants() if each.kind == kinds.STRING)
                offset = int(variable.spelling.removeprefix(_MARK))
                yield from ((offset, literal_text(probe, each, False).value) for each in literals)


def _instantiating_macros(files: list[SourceFile]) -> set[str]:
    """Those with an explicit instantiation in their body, and those that use one of them."""
    with_templates = (file for file in files if "template" in file.text and "define" in file.text)
    if not any(_INSTANTIATES.search(body) for f in with_templates for _, body in _definitions(f)):
        return set()
    definitions = [each for file in files for each in _definitions(file)]
    names: set[str] = set()
    new = {name for name, body in definitions if _INSTANTIATES.search(body)}
    while new:
        names |= new
        new = {name for name, body in definitions if new.intersection(_WORD.findall(body))} - names
    return names


def _definitions(file: SourceFile) -> list[tuple[str, str]]:
    return file.contents.scanned(_names_and_bodies)


def _names_and_bodies(contents: Contents) -> list[tuple[str, str]]:
    found = (_DEFINITION.match(line) for line in DIRECTIVE.findall(contents.code))
    return [(definition[1], definition[2]) for definition in found if definition]
