"""Answers clang's errors with declarations and edits, until no more can be answered."""

from __future__ import annotations

import os
from collections.abc import Mapping

from launchlint.frontend.clang.parsing import Parse
from launchlint.frontend.clang.request import ParseRequest
from launchlint.frontend.completion import declarations, misfits, pasted
from launchlint.frontend.completion.declarations import Declarations
from launchlint.frontend.completion.edits import Edits
from launchlint.frontend.completion.names import Names
from launchlint.ir.source import Text

MOST_ROUNDS = 10


class Completion:
    """The texts of one unit, with all that has been added to them so far."""

    def __init__(self, request: ParseRequest, texts: Mapping[str, bytes]) -> None:
        self.request = request._replace(flags=(*request.flags, "-include", declarations.PATH))
        self._texts = texts
        self._declared = Declarations(request.language)
        self._edits = Edits()

    def texts(self) -> dict[str, bytes]:
        texts = dict(self._texts)
        names = {os.path.abspath(name): name for name in texts}
        for path, draft in self._edits.drafts.items():
            texts[names.get(path, path)] = draft.text.encode("latin-1")
        return texts | {declarations.PATH: self._declared.text()}

    def source_maps(self) -> dict[str, Text]:
        drafts = self._edits.drafts
        return {path: text for path, draft in drafts.items() if (text := draft.source_map())}

    def assumed(self) -> tuple[str, ...]:
        return (*self._edits.notes, *self._declared.assumed())

    def answer(self, parse: Parse) -> bool:
        """Whether anything was added. The text's own shape comes first: it hides the names."""
        is_source = parse.request.text is None and parse.request.language != "opencl"
        if is_source and self._reshape(parse):
            return True
        before = self._declared.text()
        self._declared.inputs = not parse.missing
        changed = Names(parse, self._edits, self._declared).answer()
        declared = self._declared
        if not changed and declared.text() == before and is_source and declared.has_classes:
            changed = bool(declared.kinds) and misfits.answer(parse, self._edits, declared)
        return changed or declared.text() != before

    def _reshape(self, parse: Parse) -> bool:
        draft = self._edits.draft(parse, parse.main.path)
        errors = {error.offset for error in parse.errors if error.file is parse.main}
        if not errors:
            return False
        if pasted.without_cell_lines(draft):
            self._edits.note("that its notebook lines are no code")
            return True
        if pasted.without_prose(draft, errors):
            self._edits.note("that its sentences are no code")
            return True
        if pasted.as_typed(draft, errors):
            self._edits.note("the characters that a web page changed")
            return True
        if pasted.elisions(draft, errors):
            self._edits.note("that `...` is a part left out")
            self._declared.kinds["__ll_elided"] = "elision"
            return True
        if "its last braces" not in self._edits.notes and pasted.close_braces(draft):
            self._edits.note("its last braces")
            return True
        before = draft.text
        if pasted.wrap_loose_statements(draft, errors):
            self._edits.note("a function around its statements")
        return draft.text != before
