"""Make's variables and functions. A variable that is not set may come from the environment."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from launchlint.project.builds.evaluation import Evaluation, Refused, absolute
from launchlint.project.builds.make_syntax import references, split_outside
from launchlint.project.flags import UNKNOWN

# The platform is the one that the parser assumes.
_BUILT_IN = {"CC": "cc", "CXX": "g++", "MAKE": "make", "OS": "", "MAKECMDGOALS": ""}
_SHELL = {"uname": "Linux", "uname -s": "Linux", "uname -m": "x86_64"}
_FUNCTION = re.compile(r"([a-z-]+)\s+")


class Variable(NamedTuple):
    text: str
    recursive: bool = False


def stem_of(pattern: str, word: str) -> str | None:
    before, percent, after = pattern.partition("%")
    if not percent:
        return "" if pattern == word else None
    fits = word.startswith(before) and word[len(before) :].endswith(after)
    return word[len(before) : len(word) - len(after)] if fits else None


def _patsubst(pattern: str, new: str, words: str) -> str:
    stems = ((stem_of(pattern.strip(), word), word) for word in words.split())
    return " ".join(word if stem is None else new.replace("%", stem, 1) for stem, word in stems)


def _filter(patterns: str, words: str, keep: bool) -> str:
    def matches(word: str) -> bool:
        return any(stem_of(pattern, word) is not None for pattern in patterns.split())

    kept = [word for word in words.split() if UNKNOWN in word or matches(word) == keep]
    return " ".join(kept + [UNKNOWN] * (UNKNOWN in patterns))


def _word(number: str, words: str) -> str:
    if UNKNOWN in words or not re.fullmatch(r"\s*[1-9][0-9]{0,5}\s*", number):
        return UNKNOWN
    return "".join(words.split()[int(number) - 1 : int(number)])


def _each(change: Callable[[str], str]) -> Callable[[str], str]:
    return lambda words: " ".join(map(change, words.split()))


# Each with the number of its arguments.
_PURE: dict[str, tuple[int, Callable[..., str]]] = {
    "subst": (3, lambda old, new, text: text.replace(old, new) if old else text + new),
    "patsubst": (3, _patsubst),
    "strip": (1, _each(str)),
    "findstring": (2, lambda a, text: a if a in text else UNKNOWN * (UNKNOWN in a + text)),
    "filter": (2, lambda patterns, words: _filter(patterns, words, True)),
    "filter-out": (2, lambda patterns, words: _filter(patterns, words, False)),
    "sort": (1, lambda words: " ".join(sorted(set(words.split())))),
    "word": (2, _word),
    "words": (1, lambda words: UNKNOWN if UNKNOWN in words else str(len(words.split()))),
    "firstword": (1, lambda words: "".join(words.split()[:1])),
    "lastword": (1, lambda words: "".join(words.split()[-1:])),
    "dir": (1, _each(lambda word: (os.path.dirname(word) or ".") + "/")),
    "notdir": (1, _each(os.path.basename)),
    "basename": (1, _each(lambda word: os.path.splitext(word)[0])),
    "suffix": (1, _each(lambda word: os.path.splitext(word)[1])),
    "addprefix": (2, lambda prefix, words: _patsubst("%", prefix + "%", words)),
    "addsuffix": (2, lambda suffix, words: _patsubst("%", "%" + suffix, words)),
}


class Variables:
    def __init__(self, evaluation: Evaluation, folder: str, run: Callable[[str], None]) -> None:
        self._evaluation = evaluation
        self._folder = folder
        self._run = run  # for $(eval)
        built_in = {**_BUILT_IN, "CURDIR": folder, "PWD": folder}
        self.values = {name: Variable(text) for name, text in built_in.items()}
        self._expanding: set[str] = set()

    def assign(self, name: str, operator: str, text: str) -> None:
        old = self.values.get(name)
        if operator == "+=" and old:
            added = text if old.recursive else self.expand(text)
            self.values[name] = old._replace(text=self._evaluation.charge(f"{old.text} {added}"))
        elif operator == "!=":
            self.values[name] = Variable(UNKNOWN)
        elif operator in (":=", "::="):
            self.values[name] = Variable(self.expand(text))
        elif operator != "?=" or not old:
            self.values[name] = Variable(text, recursive=True)

    def expand(self, text: str) -> str:
        parts, done = [], 0
        for start, end in references(text):
            inner = text[start + 2 : end - 1] if end - start > 2 else text[start + 1 : end]
            parts += [text[done:start], self._evaluation.charge(self._reference(inner))]
            done = end
        return "".join([*parts, text[done:]])

    def expand_with(self, local: Mapping[str, str], text: str) -> str:
        outer = {name: self.values.get(name) for name in local}
        self.values.update((name, Variable(value)) for name, value in local.items())
        expanded = self.expand(text)
        for name, variable in outer.items():
            self.values.pop(name, None)
            self.values.update({name: variable} if variable else {})
        return expanded

    def value(self, name: str) -> str:
        variable = self.values.get(name)
        if variable is None or name in self._expanding:
            return UNKNOWN
        if not variable.recursive:
            return variable.text
        self._expanding.add(name)
        text = self.expand(variable.text)
        self._expanding.remove(name)
        return text

    def is_filled(self, written: str, text: str) -> bool:
        if UNKNOWN in text and not text.replace(UNKNOWN, "").strip():
            return self._evaluation.decide(written, False)
        return bool(text.strip())

    def _reference(self, inner: str) -> str:
        if inner == "$":
            return "$"
        if function := _FUNCTION.match(inner):
            return self._call(function[1], inner[function.end() :])
        name, *change = split_outside(inner, ":", 1)
        value = self.value(self.expand(name))
        if not change:
            return value
        old, _, new = self.expand(change[0]).partition("=")
        return _patsubst(old, new, value) if "%" in old else _patsubst("%" + old, "%" + new, value)

    def _call(self, name: str, written: str) -> str:
        if name in _PURE:
            count, function = _PURE[name]
            arguments = [self.expand(each) for each in split_outside(written, ",", count - 1)]
            if count > 1:  # each word of the last may become a copy of another
                self._evaluation.charge(
                    steps=len(arguments[-1]) * len("".join(arguments[:-1])) >> 12
                )
            return function(*arguments) if len(arguments) == count else UNKNOWN
        first, *rest = split_outside(written, ",")
        match name:
            case "if":
                chosen = rest[:1] if self.is_filled(first, self.expand(first)) else rest[1:]
                return self.expand(",".join(chosen))
            case "or" | "and":
                for each in (first, *rest):
                    text = self.expand(each).strip()
                    if self.is_filled(each, text) == (name == "or"):
                        return text * (name == "or")
                return text * (name == "and")
            case "foreach" if len(rest) > 1:
                words, body = self.expand(rest[0]).split(), ",".join(rest[1:])
                return " ".join(self.expand_with({first.strip(): word}, body) for word in words)
            case "call":
                given = {str(number): self.expand(each) for number, each in enumerate(rest, 1)}
                return self.expand_with(given, f"$({first.strip()})")
            case "wildcard":
                return " ".join(map(self._wildcard, self.expand(written).split()))
            case "abspath" | "realpath":
                return _each(lambda word: absolute(self._folder, word))(self.expand(written))
            case "shell":
                return {**_SHELL, "pwd": self._folder}.get(written.strip(), UNKNOWN)
            case "eval":
                self._run(self.expand(written))
                return ""
            case "error":
                raise Refused
        return "" if name in ("info", "warning") else UNKNOWN

    def _wildcard(self, pattern: str) -> str:
        found = self._evaluation.files.matching(absolute(self._folder, pattern))
        if found is None:
            return UNKNOWN
        if not os.path.isabs(pattern):
            found = [os.path.relpath(path, self._folder) for path in found]
        return " ".join(found)
