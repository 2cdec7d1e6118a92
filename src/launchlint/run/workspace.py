"""Opens the projects of a check, and keeps those in which something was found."""

from __future__ import annotations

from collections.abc import Sequence

from launchlint.cache import Cache
from launchlint.config.options import Options, RunOptions
from launchlint.facts.findings import EntryPoint, Report
from launchlint.linking.questions import Project
from launchlint.project.discovery import Tree, discover
from launchlint.project.layout import Layout
from launchlint.project.reach import open_tree


class Workspace:
    def __init__(self) -> None:
        self._trees: dict[object, list[Tree]] = {}
        self.homes: dict[EntryPoint, Project] = {}
        self.work: dict[Project, int] = {}  # of its check

    def trees(self, paths: Sequence[str], run: RunOptions) -> list[Tree]:
        """A command asks twice: to find the configs, and with what they exclude."""
        key = tuple(paths), run.overlay, run.exclude, run.exclude and run.exclude_root
        if key not in self._trees:
            self._trees[key] = discover(paths, run)
        return self._trees[key]

    def open(self, tree: Tree, options: Options, run: RunOptions, cache: Cache) -> Project:
        database, files = open_tree(tree, options, run)
        return Project(Layout(tree, options, database, cache, files))

    def keep(self, project: Project, report: Report, work: int = 0) -> None:
        for finding in report.findings:
            for each in finding.occurrences or (finding,):
                if each.entry:
                    self.homes[each.entry], self.work[project] = project, work
