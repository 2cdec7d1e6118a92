"""Where the names of a program get their values, as far as its syntax shows."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from launchlint.ir.source import Span
from launchlint.repairs.syntax import LISTS, NAMES, Code, Document, names_in

_DECLARATIONS = ("declaration", "field_declaration", "enumerator")
_PARAMETERS = ("parameter_declaration", "optional_parameter_declaration")
_SCOPES = ("compound_statement", "for_statement", "lambda_expression", "function_definition")
_INTEGER = re.compile(r"\b(?:(?:cl_)?u?(?:int|long|short)(?:\d+_t)?|s?size_t|unsigned|auto)\b")
THREAD_IDS = re.compile(r"\b(?:threadIdx|blockIdx|get_(?:global|local|group)_id|thread_rank)\b")
_MOST_CALLERS = 4


class Declaration(NamedTuple):
    name: Code
    whole: Code  # the statement or the parameter
    values: tuple[Code, ...] = ()  # its initialiser, its constructor's arguments, its array's sizes
    indirect: bool = False  # a pointer or an array

    @property
    def type(self) -> str:
        found = self.whole.field("type")
        return "#" if self.is_macro else found.text if found else "int"

    @property
    def is_macro(self) -> bool:
        return self.name.is_in_macro

    @property
    def is_parameter(self) -> bool:
        return self.whole.kind in _PARAMETERS

    @property
    def is_counter(self) -> bool:
        function = self.name.function
        uses = self.name.document.mentions(self.name.text, function) if function else ()
        stepped = any(use.parent.kind == "update_expression" for use in uses)
        return stepped or self.whole.parent.kind == "for_statement"

    @property
    def is_integer(self) -> bool:
        if self.is_macro:
            takes_arguments = self.name.document.text[self.name.end :].startswith("(")
            return not takes_arguments and not any(re.search(r'[".]', v.text) for v in self.values)
        return not self.indirect and "<" not in self.type and bool(_INTEGER.search(self.type))


class Names:
    def __init__(self, documents: list[Document], route: Iterable[Span]) -> None:
        self.documents = documents
        self._route = {(span.path, span.line) for span in route}
        self.declaration = cache(self._declaration)
        self.values = cache(self._values)

    def everywhere(self, name: str) -> Iterator[Code]:
        return (found for document in self.documents for found in document.mentions(name))

    def _declaration(self, use: Code) -> Declaration | None:
        return self.visible(use.text, use)

    def visible(self, name: str, place: Code) -> Declaration | None:
        """What the name means at this place."""
        function = place.function
        if function and place.kind != "field_identifier":
            for mention in reversed([*place.document.mentions(name, function)]):
                found = declared(mention) if mention.start <= place.start else None
                if found and (found.whole.enclosing(*_SCOPES) or function).holds(place):
                    return found
        outside = (mention for mention in self.everywhere(name) if not mention.function)
        found_outside = filter(None, map(declared, outside))
        return next((each for each in found_outside if _reaches(each, place)), None)

    def in_scope(self, place: Code) -> list[Declaration]:
        """Those that the enclosing function declares or uses."""
        words = dict.fromkeys(name.text for name in names_in(place.function or place))
        return [found for word in words if (found := self.visible(word, place))]

    def _values(self, use: Code) -> tuple[Code, ...]:
        """The expressions that may give a name its value."""
        found = self.declaration(use)
        if found is None:
            return tuple(self._results(use.text))
        home = found.name.function
        mentions = use.document.mentions(use.text, home) if home else self.everywhere(use.text)
        stored = [value for mention in mentions for value in _stored(mention)]
        passed = self._passed(found) if found.is_parameter else ()
        return (*found.values, *passed, *stored)

    def definitions(self, name: str) -> Iterator[Code]:
        """The functions of this name."""
        for mention in self.everywhere(name):
            function = mention.function
            body = function and function.field("body")
            if function and body and mention.end <= body.start and name_of(function) == name:
                yield function

    def _results(self, name: str) -> Iterator[Code]:
        for function in self.definitions(name):
            for statement in function.walk("return_statement"):
                yield from statement.parts

    def _passed(self, parameter: Declaration) -> list[Code]:
        function, siblings = parameter.whole.function, parameter.whole.parent.parts
        if function is None or parameter.whole.enclosing("lambda_expression"):
            return []
        position = siblings.index(parameter.whole)
        lists = [each for each in self.calls_of(function) if position < len(each) <= len(siblings)]
        taken = [each for each in lists if self._is_on_route(each[0].statement)]
        return [arguments[position] for arguments in (taken or lists)[:_MOST_CALLERS]]

    def calls_of(self, function: Code) -> Iterator[list[Code]]:
        """The arguments of each call of it, or of each object that it constructs."""
        name = name_of(function)
        for mention in self.everywhere(name):
            call = mention.enclosing("call_expression", "declaration", *LISTS)
            if call and call.kind == "call_expression" and call.callee == name:
                yield call.arguments
            elif call and call.kind == "declaration" and mention.function:
                yield from (each.parts for each in [*call.walk(*LISTS)][:1])

    def _is_on_route(self, statement: Code) -> bool:
        span = statement.span
        return any((span.path, line) in self._route for line in range(span.line, span.end_line + 1))

    def is_per_thread(self, code: Code, depth: int = 4) -> bool:
        if THREAD_IDS.search(code.code):
            return True
        found = filter(None, map(self.declaration, names_in(code))) if depth else ()
        return any(self.is_per_thread(value, depth - 1) for each in found for value in each.values)


def _reaches(outside: Declaration, place: Code) -> bool:
    """A prototype's parameters mean nothing elsewhere, and a template's only inside it."""
    if outside.is_parameter:
        template = outside.whole.parent.parent
        return template.kind == "template_declaration" and template.holds(place)
    if outside.whole.kind != "field_declaration" or place.kind == "field_identifier":
        return True
    function = place.function
    declarator = function and function.field("declarator")
    is_outside_its_class = declarator is not None and "::" in declarator.text.partition("(")[0]
    return is_outside_its_class or outside.whole.parent.holds(place)


def name_of(function: Code) -> str:
    declarator = next(function.walk("function_declarator"), None)
    name = declarator and declarator.field("declarator")
    words = re.findall(r"\w+", re.sub(r"<[^<>]*>", "", name.text)) if name else ()
    return words[-1] if words else "?"


def parameters_of(function: Code) -> list[Declaration]:
    listed = next(function.walk("parameter_list"), None)
    return list(filter(None, map(declared, names_in(listed)))) if listed else []


def declared(name: Code) -> Declaration | None:
    """The declaration, if this mention of a name is one."""
    values: list[Code] = []
    inner, outer, indirect = name, name.parent, False
    while outer.kind.endswith("declarator") and outer.field("declarator") in (inner, None):
        indirect |= outer.kind in ("pointer_declarator", "array_declarator")
        if outer.kind == "function_declarator" and not _is_in_a_body(outer):
            return None
        for given in filter(None, map(outer.field, ("size", "value", "parameters"))):
            values += given.parts if given.kind in LISTS else [given]
        inner, outer = outer, outer.parent
    if outer.kind not in (*_DECLARATIONS, *_PARAMETERS) or inner == outer.field("type"):
        return None
    default = outer.field("default_value") or outer.field("value")
    if inner == default or name.kind not in NAMES:
        return None
    if (
        outer.kind in _PARAMETERS
        and _is_in_a_body(outer)
        and not outer.enclosing("lambda_expression")
    ):
        return None  # `dim3 grid(rows * cols)` parses as a function
    return Declaration(name, outer, (*values, *filter(None, [default])), indirect)


def _is_in_a_body(code: Code) -> bool:
    return code.enclosing("compound_statement") is not None


def _stored(mention: Code) -> list[Code]:
    """What is assigned to a name, or to a member or an element of it, where it is mentioned."""
    if mention.parent.kind == "field_initializer":
        return mention.parent.parts[-1].parts
    target = mention
    if target.parent.kind == "field_expression":
        target = target.parent
    elif target.parent.kind == "subscript_expression":
        index = target.parent.field("indices")
        target = target.parent if index and index.text[1:-1].isdigit() else target
    assignment = target.parent
    if assignment.kind == "assignment_expression" and assignment.field("left") == target:
        return assignment.parts[-1:]
    return []
