"""The edits that completion has made to the user's own files."""

from __future__ import annotations

from launchlint.frontend.clang.parsing import Parse
from launchlint.frontend.completion.draft import Draft


class Edits:
    def __init__(self) -> None:
        self.drafts: dict[str, Draft] = {}
        self.notes: dict[str, None] = {}  # each finishes the sentence "assumed ..."
        self.prototyped: set[str] = set()

    def draft(self, parse: Parse, path: str) -> Draft:
        if path not in self.drafts:
            file = next(file for file in parse.project_files if file.path == path)
            self.drafts[path] = Draft(path, file.text.encode("latin-1"))
        return self.drafts[path]

    def note(self, edit: str) -> None:
        self.notes[edit] = None
