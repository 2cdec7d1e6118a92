"""Parses the C prototypes and expressions of declared models."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from pycparser import c_ast, c_parser

_BUILT_IN = "void char short int long float double signed unsigned _Bool struct union enum"
_NAME = r"[A-Za-z_]\w*"
_QUALIFIERS = r"(?:(?:const|volatile|static|inline|extern)\s+)*"
# What starts a declaration is a type, whether or not we know it.
_TYPE_NAME = re.compile(rf"(?:^|[(,])\s*{_QUALIFIERS}({_NAME})")
_DECORATION = re.compile(r'extern\s*"C"|\b(?:__host__|__device__|__restrict(?:__)?|noexcept)\b')
_TEMPLATE_ARGUMENTS = re.compile(r"<[^<>]*>")
_SCOPE = "__launchlint_scope__"


class Prototype(NamedTuple):
    name: str  # qualified
    parameters: tuple[str, ...]  # "" for one without a name
    variadic: bool
    returns_void: bool


def parse_prototype(text: str) -> Prototype:
    source = _as_c(text)
    types = sorted(set(_TYPE_NAME.findall(source)) - {*_BUILT_IN.split()})
    declaration = _parse(f"{source};", types)
    if not isinstance(declaration, c_ast.Decl) or not isinstance(declaration.type, c_ast.FuncDecl):
        raise ValueError(f"`{text}` is not a C prototype, such as `void *take(size_t bytes)`")
    function: Any = declaration.type
    listed = function.args.params if function.args else []
    fixed = [each for each in listed if not isinstance(each, c_ast.EllipsisParam)]
    names = tuple(each.name or "" for each in fixed if not _is_void(each.type))
    for name in filter(None, names):
        if names.count(name) > 1:
            raise ValueError(f"`{text}` has two parameters named `{name}`")
    name = declaration.name.replace(_SCOPE, "::")
    return Prototype(name, names, len(fixed) < len(listed), _is_void(function.type))


def parse_expression(text: str, types: list[str]) -> Any:
    declaration = _parse(f"int value = ({text});", types)
    if declaration is None:
        raise ValueError(f"`{text}` is not a C expression")
    return declaration.init


def _as_c(text: str) -> str:
    """Parameter types come from each call, so C++'s ways of spelling them may be blurred."""
    source = _DECORATION.sub(" ", text).strip().rstrip("; ").removesuffix("const")
    while _TEMPLATE_ARGUMENTS.search(source):
        source = _TEMPLATE_ARGUMENTS.sub("", source)
    source = re.sub(r"^\s*template\b", "", source)
    return re.sub(r"\s*::\s*", _SCOPE, source).replace("&", "*")


def _parse(source: str, types: list[str]) -> Any:
    """The one declaration in `source`, or None."""
    typedefs = "".join(f"typedef int {name};" for name in types)
    try:
        declarations = c_parser.CParser().parse(typedefs + source).ext
    except (c_parser.ParseError, AssertionError, RecursionError):
        return None
    return declarations[-1] if len(declarations) == len(types) + 1 else None


def _is_void(type: Any) -> bool:
    return isinstance(type, c_ast.TypeDecl) and getattr(type.type, "names", ()) == ["void"]
