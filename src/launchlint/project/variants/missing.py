"""Conditions that a missing header may decide. The parser takes an undefined name for 0."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence

from launchlint.project.standins import stand_in_macros
from launchlint.project.variants.pieces import Needs
from launchlint.project.variants.targets import may_vary
from launchlint.source.tokens import blank_comments_and_strings

# The preprocessor's own words, and what a compiler or a build defines but no header does.
_NOT_FROM_A_HEADER = re.compile(
    r"_[A-Z_]\w*|(?:el)?if(?:n?def)?|else|define[d]?|undef|true|false|and|or|not"
    r"|WIN(?:32|64)|linux|unix|NDEBUG|TARGET_OS_\w+"
)
_DEFINITION = re.compile(
    r"(?:#\s*if(?:ndef\s|\s*!\s*defined\b)\W*(\w+)\W*)?#\s*define\s+(\w+)(\([^)]*\))?[ \t]*(\S?)"
)
_HEADER_TEST = re.compile(r"__has_\w+\s*\([^)]*\)")


def open_condition(
    needs: Needs, texts: Iterable[str], missing: Sequence[str], given: Collection[str]
) -> str:
    """Any header may give a value to compare. Only a project's own sets its switches."""
    if not missing or not needs.tested:
        return ""
    whole = "\n".join(texts)
    own = [name for name in missing if f'"{name}"' in whole]
    written = set(re.findall(r"\w+", _HEADER_TEST.sub("", needs.conditions)))
    names = written & (needs.tested if own else needs.compared)
    for default, name, parameters, value in _DEFINITION.findall(blank_comments_and_strings(whole)):
        names.difference_update(re.findall(r"\w+", parameters))
        yields_to_header = own and default == name and value and not parameters
        if not yields_to_header:
            names.discard(name)
    for name in sorted(names.difference(given)):
        if not (_NOT_FROM_A_HEADER.fullmatch(name) or may_vary(name) or name in stand_in_macros()):
            return f"an #if tests `{name}`, which the missing {(own or missing)[0]} may define"
    return ""
