"""What a file defines and mentions, read from its text without parsing it.

An outline only chooses which files to parse. Too many names cost time; a missing name leaves a
call without its body, or a function without its caller, and the analysis allows for both.
"""

import re
from typing import NamedTuple

from launchlint.platforms import GPU_WORDS
from launchlint.source.tokens import REST_OF_LINE

_SKIPPED = re.compile(
    f"//{REST_OF_LINE}"
    r""" | /\*.*?(?:\*/|\Z) | R"([^\s()\\"]{0,16})\(.*?(?:\)\1"|\Z)
      | "((?:[^"\\\n]++|\\.)*+)" | '(?:[^'\\\n]|\\.){1,10}'""",
    re.DOTALL | re.VERBOSE,
)
_STRUCTURE = re.compile(rf"[{{}}]|\#[ \t]*(\w*){REST_OF_LINE}")
_WORD = re.compile(r"[^\W\d]\w*+")
_CALLED = re.compile(r"\b(\w++)\s*+(?:<[^()]{0,200}>\s*+)?\(")
_DECLARED = re.compile(r"\b(\w++)\s*+(?:[=,\[()]|$)")
_MACRO_USE = re.compile(r"^\s*?([A-Z][A-Z0-9_]++\s*+\([^;]{0,400})", re.MULTILINE)
_OLD_STYLE_HEAD = re.compile(r"\b(\w++)\s*+\([\w\s,]++\)\s*+\w[^;]*+;")
_SCOPE = re.compile(r"\b(?:namespace|class|struct|union)\b[^()=]*+$|\bextern\s*+\"\"\s*+$")
_ATTRIBUTE = re.compile(r"\b(?:__\w+|alignas)\s*+\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)")
_NO_DEFINITION = re.compile(r"\s*(?:typedef|using)\b|\s*extern\b(?!\s*\"\")[^=]*$")
_KERNEL = re.compile(r"\b(?:__global__|__kernel|kernel\s+(?:void|__attribute__))\b")
_LAUNCH = re.compile(r"<<(?<!<<<)(?<!operator<<)[ \t]*<(?!<)")
_OPTIONAL_CUDA = re.compile(r"__CUDACC__|__NVCC__|\#[ \t]*(?:define|ifn?def)[ \t]+__global__")
_GPU_WORD = re.compile("|".join(GPU_WORDS))
_TYPE_WORDS = frozenset(("void", "bool", "char", "int", "long", "unsigned", "float", "double"))
_MAX_HEAD = 8000  # characters before a brace that may belong to its declaration


class Outline(NamedTuple):
    functions: frozenset[str] = frozenset()  # that it may define, unqualified
    variables: frozenset[str] = frozenset()
    kernels: frozenset[str] = frozenset()
    uses: frozenset[str] = frozenset()  # in a header, a bare prototype is no use
    quoted: frozenset[str] = frozenset()  # string literals that could name a kernel or a file
    gpu: bool = False
    cuda: bool = False  # it has CUDA's own syntax
    cuda_optional: bool = False  # it also expects to be read by a host compiler


def may_touch_gpu(text: str, extra_words: frozenset[str]) -> bool:
    """A quick test that is true of every file whose outline touches the GPU."""
    return bool(_LAUNCH.search(text)) or any(word in text for word in (*GPU_WORDS, *extra_words))


def outline(text: str, header: bool) -> Outline:
    quoted: set[str] = set()

    def blank(match: re.Match[str]) -> str:
        literal = match[2]
        if literal is None:
            return " "
        if len(literal) < 260:
            quoted.add(literal.replace("\\", "/").rpartition("/")[2])
        return '""'

    code = _SKIPPED.sub(blank, text)
    scan = _Scan()
    scan.read(code)
    words = frozenset(_WORD.findall(code))
    cuda = "__global__" in words or bool(_LAUNCH.search(code))
    return Outline(
        frozenset(scan.functions),
        frozenset(scan.variables),
        frozenset(scan.kernels),
        frozenset(_WORD.findall(" ".join(scan.active))) if header else words,
        frozenset(word for word in quoted if word and " " not in word),
        cuda or any(map(_GPU_WORD.match, words)),
        cuda,
        cuda and bool(_OPTIONAL_CUDA.search(code)),
    )


class _Scan:
    """Follows braces, telling bodies from namespaces and classes."""

    def __init__(self) -> None:
        self.functions: set[str] = set()
        self.variables: set[str] = set()
        self.kernels: set[str] = set()
        self.active: list[str] = []  # bodies, macros and initialisers
        self._outer: list[str] = []  # since the last brace outside a body

    def read(self, code: str) -> None:
        depth = 0  # within a body
        conditionals: list[int] = []
        position = 0
        for match in _STRUCTURE.finditer(code):
            (self.active if depth else self._outer).append(code[position : match.start()])
            position = match.end()
            token, directive = match[0], match[1]
            if token == "{":
                depth += 1 if depth or self._opens_body() else 0
            elif token == "}":
                if depth:
                    depth -= 1
                else:
                    self._finish_statements()
            elif directive == "define":
                self.active.append(token)
            elif directive.startswith("if"):
                conditionals.append(depth)
            elif conditionals and directive.startswith("el"):
                depth = conditionals[-1]  # both arms may open the same brace
            elif conditionals and directive == "endif":
                conditionals.pop()
        self._outer.append(code[position:] + ";")
        self._finish_statements()

    def _opens_body(self) -> bool:
        before = " ".join(self._outer)[-_MAX_HEAD:]
        head = self._finish_statements()[-_MAX_HEAD:]
        if _SCOPE.search(_ATTRIBUTE.sub("", head)) and not head.rstrip().endswith(")"):
            return False
        self.active.append(head)
        if head.strip():
            names = _CALLED.findall(head) + ["operator"] * ("operator" in head)
            self.variables.update(_DECLARED.findall(head) if not names or "=" in head else ())
        else:
            names = _OLD_STYLE_HEAD.findall(before)
        self.functions.update(names)
        if _KERNEL.search(head):
            self.kernels.update(set(names) - _TYPE_WORDS)  # as in `template <float (*op)(float)>`
        return True

    def _finish_statements(self) -> str:
        """Take the complete statements from the outer text, and give what is left."""
        text = " ".join(self._outer)
        self._outer.clear()
        for use in _MACRO_USE.findall(text):  # it may define or register what it names
            self.functions.update(_WORD.findall(use))
            self.active.append(use)
        *statements, rest = text.split(";")
        for statement in statements:
            if "=" in statement:
                self.active.append(statement)
            if not _NO_DEFINITION.match(statement):
                self.variables.update(_DECLARED.findall(statement))
            if "template" in statement or "default" in statement:  # instantiated or defaulted
                self.functions.update(_CALLED.findall(statement))
        return rest
