"""Finds the requested kernel in a parse and assembles its excerpt. Runs in the child process."""

from __future__ import annotations

import os
import re

from launchlint.verify.excerpt.closures import LAMBDA_TYPE, Closure, rebuild
from launchlint.verify.excerpt.declarations import Declaration, declarations, piece_of
from launchlint.verify.excerpt.instances import spelled_instance
from launchlint.verify.excerpt.live_files import LiveFiles
from launchlint.verify.excerpt.pieces import Piece, assemble
from launchlint.verify.excerpt.request import Excerpt, ExcerptError, Request
from launchlint.verify.excerpt.tree import Node, parse_unit

_SPECIALISATION = re.compile(r"template\s*<\s*>")


def cut(request: Request) -> Excerpt:
    parse = parse_unit(request)
    nodes = [node for node in Node(parse, parse.root).children if not node.library]
    files = LiveFiles(parse, nodes)
    found = declarations(nodes, files)
    kernel = spelled_instance([node.cursor for node in nodes], request.kernel, request.key)
    closures = {m[0]: rebuild(m, found, files) for m in LAMBDA_TYPE.finditer(kernel)}
    kernel = LAMBDA_TYPE.sub(lambda match: closures[match[0]].name, kernel)
    kernel = kernel.replace("(anonymous namespace)::", "")
    chosen = _kernel(found, files, request, kernel.partition("<")[0].rpartition("::")[2])

    roots = [closure.piece for closure in closures.values()]
    pieces = [*_command_line(request.defines), *files.directives()]
    for declaration in found:
        if declaration in chosen or not declaration.kernels:
            piece = _piece(declaration, files, list(closures.values()))
            if piece is not None:
                (roots if declaration in chosen else pieces).append(piece)
    boundary = request.boundary
    if boundary is not None:  # a library's own `using namespace` is no reason to give up
        pieces = [piece for piece in pieces if not piece.opens or boundary.holds(piece.path)]
    text, paths = assemble(pieces, roots, kernel, files.system_headers)
    outside = tuple(sorted(path for path in paths if boundary and not boundary.holds(path)))
    return Excerpt("" if outside else text, kernel, outside)


def _piece(declaration: Declaration, files: LiveFiles, closures: list[Closure]) -> Piece | None:
    edits = [
        closure.edit
        for closure in closures
        if closure.owner and closure.edit and closure.owner.path == declaration.path
        if declaration.start <= closure.owner.start < declaration.end
    ]
    return piece_of(declaration, files, edits)


def _command_line(defines: tuple[str, ...]) -> list[Piece]:
    pieces = []
    for name, equals, value in (define.partition("=") for define in defines):
        text = f"#define {name} {value if equals else 1}"
        pieces.append(Piece((-1,), text, frozenset([name.partition("(")[0]])))
    return pieces


def _kernel(
    found: list[Declaration], files: LiveFiles, request: Request, name: str
) -> list[Declaration]:
    """Without its overloads, among which the name could not choose."""
    named = [d for d in found if any(node.name == name for node in d.kernels)]
    here = [
        declaration
        for declaration in named
        if os.path.realpath(declaration.path) == os.path.realpath(request.path)
        and request.line <= files.line(declaration.path, declaration.end)
    ]
    if not named:
        raise ExcerptError(f"{os.path.basename(request.unit)} has no kernel `{name}`")
    defined = [d for d in here if not files.text(d.path).startswith(";", d.end - 1)]
    chosen = (defined or named[-1:])[0]
    if not any(_SPECIALISATION.match(files.text(d.path), d.start) for d in named):
        return [chosen]
    return [d for d in named if files.text(d.path).startswith("template", d.start)]
