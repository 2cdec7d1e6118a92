"""Finds launches in text, without a parser."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from launchlint.ir.program import Site
from launchlint.ir.source import Span
from launchlint.platforms import CONFIGURATION_FIRST, LAUNCH_CALL
from launchlint.source.tokens import CONTINUATION, blank_comments_and_strings

_LAUNCH = re.compile(rf"<<[ \t]*<|(?:{LAUNCH_CALL.pattern})(?=\s*(?:<[^;(){{}}]*>\s*)?\()")
_BEFORE_A_CALL = frozenset({"return", "else", "do", "co_return", "case", "throw"})
_KERNEL_ARGUMENT = re.compile(
    r"\s*(?:\([^()]*\*\s*\))?[\s&(]*(?:HIP_KERNEL_NAME[\s(]*)?([A-Za-z_][\w:.\[\]]*(?:->\w+)*)"
)
_LONGEST_KERNEL_NAME = 2000


class TextSite(NamedTuple):
    start: int  # of the kernel's or the function's name
    anchor: int  # of `<<<`, or of the function's name
    kernel: str


def scan_sites(path: str, text: str) -> tuple[Site, ...]:
    """The launches that are written outside comments and strings."""
    sites = []
    line, counted = 1, 0
    for site in sorted(find_launches(text)):
        line += text.count("\n", counted, site.start)
        counted = site.start
        column = site.start - text.rfind("\n", 0, site.start)
        sites.append(Site(Span(path, line, column), site.kernel))
    return tuple(sites)


def find_launches(text: str) -> Iterator[TextSite]:
    if not _LAUNCH.search(text):
        return
    code = blank_comments_and_strings(text)
    for match in _LAUNCH.finditer(code):
        at = match.start()
        if code[at] != "<":
            if _is_call(code, at):
                yield TextSite(at, at, _kernel_argument(code, match))
        elif code[at - 1 : at] != "<" and code[match.end() : match.end() + 1] != "<":
            start = _callee_start(code, at)
            kernel = " ".join(CONTINUATION.sub(" ", code[start:at]).split())
            if not kernel.endswith("operator"):
                yield TextSite(start, at, kernel)


def _is_word(character: str) -> bool:
    return character.isalnum() or character in "_$"


def _skip_space(code: str, end: int) -> int:
    while end > 0 and (code[end - 1].isspace() or code[end - 1] == "\\"):
        end -= 1
    return end


def _word_start(code: str, end: int) -> int:
    while end > 0 and _is_word(code[end - 1]):
        end -= 1
    return end


def _line_before(code: str, at: int) -> str:
    return code[code.rfind("\n", 0, at) + 1 : at]


def _is_call(code: str, at: int) -> bool:
    """False for a longer name, a declaration, or a macro of that name."""
    if at and _is_word(code[at - 1]):
        return False
    end = _skip_space(code, at)
    word = code[_word_start(code, end) : end]
    if not word or word in _BEFORE_A_CALL:
        return True
    return word != "define" and _line_before(code, end).lstrip().startswith("#")


def _kernel_argument(code: str, call: re.Match[str]) -> str:
    if "Node" in call.group():  # a graph's kernel is named in a structure
        return ""
    position = code.index("(", call.end()) + 1
    if CONFIGURATION_FIRST.match(call.group()):
        position = code.find(",", position) + 1
    argument = _KERNEL_ARGUMENT.match(code, position) if position else None
    return argument[1] if argument and not argument[1].endswith("_cast") else ""


def _group_start(code: str, end: int) -> int:
    """Where the bracket that closes at `end` opens; `end` if it does not."""
    closer = code[end - 1]
    opener = {")": "(", "]": "[", ">": "<"}[closer]
    depth = parentheses = 0
    for position in range(end - 1, max(end - _LONGEST_KERNEL_NAME, 0) - 1, -1):
        character = code[position]
        if character == ";":
            break
        if closer == ">" and character in "()":
            parentheses += 1 if character == ")" else -1
        elif not parentheses:
            depth += (character == closer) - (character == opener)
            if depth == 0:
                return position
    return end


def _callee_start(code: str, chevrons: int) -> int:
    """Walks back over `ns::name<arguments>`, `table[i].kernel`, `(*pointer)` or `a##b`."""
    start = chevrons
    end = _skip_space(code, chevrons)
    while end > 0:
        last = code[end - 1]
        if last in ")]>":
            opened = _group_start(code, end)
            if opened == end:
                break
            start = opened
            end = opened if last == ")" else _skip_space(code, opened)
            if last == ")" and code[_word_start(code, end) : end] in _BEFORE_A_CALL | {""}:
                break
            continue
        word = _word_start(code, end)
        if word == end or code[word:end] in _BEFORE_A_CALL:
            break
        start = word
        end = _skip_space(code, word)
        joiner = next((j for j in ("::", "->", "##", ".") if code.endswith(j, 0, end)), None)
        if joiner is None:
            break
        end = _skip_space(code, end - len(joiner))
        if joiner == "::" and code[end - 1 : end] == ")":
            break
    return start
