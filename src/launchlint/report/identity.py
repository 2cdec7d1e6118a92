"""What makes a finding the same one after the lines around it have moved."""

import hashlib
import re
from collections import Counter
from typing import NamedTuple

from launchlint.facts.findings import Finding
from launchlint.ir.source import Span
from launchlint.source.files import Files
from launchlint.source.paths import relative

_COMMENT_OR_SPACE = re.compile(r"/\*.*?\*/|//.*|\s+")


class Identity(NamedTuple):
    """It leaves out the message, whose numbers change with every edit to a size."""

    path: str
    rule: str
    kernel: str
    buffer: str
    code: str  # the finding's line, without comments or white space


def code_at(span: Span, sources: Files) -> str:
    return _COMMENT_OR_SPACE.sub("", sources.line(span))


def identify(finding: Finding, sources: Files, root: str) -> Identity:
    path = relative(finding.span.path, root)
    return Identity(
        path, finding.rule, finding.kernel, finding.buffer, code_at(finding.span, sources)
    )


def fingerprints(findings: tuple[Finding, ...], sources: Files, root: str) -> list[str]:
    """One for each finding, all different: equal identities are numbered down the file."""
    seen: Counter[Identity] = Counter()
    prints = [""] * len(findings)
    for position, finding in sorted(enumerate(findings), key=lambda pair: pair[1].span):
        identity = identify(finding, sources, root)
        seen[identity] += 1
        prints[position] = hashlib.sha256(ascii((*identity, seen[identity])).encode()).hexdigest()
    return prints
