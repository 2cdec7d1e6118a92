"""Joins the launches in the text to those in the IR, and explains the rest."""

from __future__ import annotations

import re
from collections.abc import Iterator

from launchlint.frontend.clang.contents import Contents
from launchlint.frontend.clang.launch_scan import TextSite, find_launches
from launchlint.frontend.clang.libclang import Cursor, Location, lazy
from launchlint.frontend.clang.parsing import Parse, SourceFile
from launchlint.frontend.index.macros import Macros, use_end
from launchlint.frontend.index.top_level import TopLevel, is_template
from launchlint.ir.program import Site
from launchlint.ir.source import Span
from launchlint.source.tokens import identifiers

Anchor = tuple[SourceFile, int]


class Sites:
    def __init__(self, parse: Parse, macros: Macros, top_level: TopLevel) -> None:
        self.parse = parse
        self.macros = macros
        self.top_level = top_level
        self.carried: set[Anchor] = set()
        self.uses_of_wrappers: dict[Span, Site] = {}
        self.lost: dict[Anchor, str] = {}
        self.named_by_lost_code: dict[str, str] = {}  # identifier -> reason

    @lazy
    def written(self) -> dict[Anchor, TextSite]:
        if self.parse.request.language == "opencl":
            return {}
        files = self.parse.project_files
        return {
            (file, site.anchor): site for file in files for site in file.contents.scanned(_launches)
        }

    @lazy
    def by_macro(self) -> dict[str, list[Anchor]]:
        found: dict[str, list[Anchor]] = {}
        for anchor in self.written:
            if macro := self.macros.holding(*anchor):
                found.setdefault(macro.name, []).append(anchor)
        return found

    def anchor_of(self, token: Location, call: Cursor, kernel: str) -> Anchor | None:
        """`token` is the `<<<` or the function's name. A site that the scan missed is added."""
        file, offset = self.parse.spelled(token)
        if file and (file, offset) in self.written:
            return file, offset
        if self.parse.request.is_hip and (renamed := self._behind_macro(call)):
            return renamed
        file, offset = self.parse.spelled(call.start)
        if file is None or file.library:
            file, offset = self.parse.written(call.start)
        if file is None or file.library:
            return None
        self.written.setdefault((file, offset), TextSite(offset, offset, kernel))
        return file, offset

    def _behind_macro(self, call: Cursor) -> Anchor | None:
        """HIP's launches are macros. One is known by an argument that is spelled inside it."""
        spelled = (self.parse.spelled(part.start) for part in (call, *call.descendants()))
        for file, offset in (*spelled, self.parse.written(call.start)):
            for anchor in self.written:
                if anchor[0] is file and anchor[1] <= offset < use_end(file.text, anchor[1]):
                    return anchor
        file, offset = self.parse.written(call.start)
        used = file.text[offset : use_end(file.text, offset)] if file else ""
        held = [a for n in self.macros.reach(identifiers(used)) for a in self.by_macro.get(n, ())]
        return held[0] if len(held) == 1 else None

    def carry(
        self, token: Location, call: Cursor, kernel: str = "", named: Cursor | None = None
    ) -> Span | None:
        """`named` is the expression that gives the kernel."""
        anchor = self.anchor_of(token, call, kernel)
        if anchor is None:
            return None
        self.carried.add(anchor)
        span = anchor[0].point(self.written[anchor].start)
        macro = self.macros.holding(*anchor)
        if macro is None or named is None:
            return span
        # A macro that is given its kernel is a wrapper, and each of its uses is a launch.
        file, offset = self.parse.spelled(named.location)
        if file is None or file.library or self.macros.holding(file, offset) is macro:
            return span
        file, offset = self.parse.written(named.location)
        if file is None or file.library:
            return span
        use = file.point(offset)
        self.uses_of_wrappers.setdefault(use, Site(use, named.spelling, wrapper=span))
        return use

    def lose(self, file: SourceFile, start: int, end: int, names: list[str], reason: str) -> None:
        """Records that this text, which uses these identifiers, is missing from the IR."""
        self.named_by_lost_code.update(dict.fromkeys(names, reason))
        inside = [at for at in self.written if at[0] is file and start <= at[1] < end]
        for anchor in inside + [at for name in names for at in self.by_macro.get(name, ())]:
            self.lost.setdefault(anchor, reason)

    def absent(self) -> Iterator[Anchor]:
        return (anchor for anchor in self.written if anchor not in self.carried)

    def result(self) -> tuple[Site, ...]:
        sites = dict(self.uses_of_wrappers)
        wrapped = {site.wrapper for site in sites.values()}
        for anchor, site in self.written.items():
            span = anchor[0].point(site.start)
            sites[span] = Site(span, site.kernel, *self._fate(anchor), span in wrapped)
        return tuple(sites[span] for span in sorted(sites))

    def _fate(self, anchor: Anchor) -> tuple[str, bool]:
        file, offset = anchor
        if anchor in self.carried and self.macros.holding(file, offset) is None:
            return "", False
        if anchor in self.carried:
            return self._with_includes(self.lost.get(anchor, "")), False
        if self.parse.is_skipped(file, offset):
            return "it is in an #if branch that is not compiled", True
        if self._is_renamed(file, offset):
            return "a macro gives its name to another function", True
        if anchor in self.lost:
            return self._with_includes(self.lost[anchor]), False
        if macro := self.macros.holding(file, offset):
            if not any(self._is_compiled(*use) for use in self.uses(macro.name)):
                return f"the macro `{macro.name}` is not used in compiled code", True
        elif (holder := self.top_level.enclosing(file, offset)) and is_template(holder):
            if cause := self.named_by_lost_code.get(holder.spelling):
                return self._with_includes(
                    f"a use of `{holder.spelling}` did not parse: {cause}"
                ), False
            return f"the template `{holder.spelling}` is not instantiated with this launch", True
        if self.parse.request.language != "cuda" and file.text[offset] == "<":
            return "the file is not parsed as CUDA", False
        earlier = [e for e in self.parse.errors if e.file is file and e.offset <= offset]
        cause = f": {earlier[-1].message}" if earlier else ""
        return self._with_includes("the code around it did not parse" + cause), False

    def _is_renamed(self, file: SourceFile, offset: int) -> bool:
        """As by `#define cudaLaunchKernel timedLaunch`, where the wrapper holds the launch."""
        called = file.text[offset : use_end(file.text, offset)].partition("(")[0].strip()
        if any(e.file is file for e in self.parse.errors):
            return False
        return self.macros.replacement(called) not in (None, called)

    def _is_compiled(self, file: SourceFile, offset: int) -> bool:
        holder = self.top_level.enclosing(file, offset)
        return not self.parse.is_skipped(file, offset) and not (holder and is_template(holder))

    def uses(self, name: str) -> Iterator[Anchor]:
        """Where a macro is used outside other macros, directly or through them."""
        names = [name]
        for current in names:
            pattern = re.compile(rf"\b{current}\b")
            for file in self.parse.project_files:
                for match in pattern.finditer(file.code) if current in file.text else ():
                    line = file.code[file.code.rfind("\n", 0, match.start()) + 1 : match.start()]
                    if outer := self.macros.holding(file, match.start()):
                        if outer.name not in names:
                            names.append(outer.name)
                    elif not line.lstrip().startswith("#"):
                        yield file, match.start()

    def _with_includes(self, reason: str) -> str:
        if not reason or not self.parse.missing:
            return reason
        return f"{reason} (not found: {', '.join(self.parse.missing[:3])})"


def _launches(contents: Contents) -> list[TextSite]:
    return list(find_launches(contents.text))
