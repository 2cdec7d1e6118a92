"""The installed rules, and the `rules` and `explain` commands."""

from __future__ import annotations

import os
import sys
from functools import cached_property
from typing import TYPE_CHECKING

from launchlint.cli.settings import TextOrJson
from launchlint.cli.terminal import show, wants_colour, working, write
from launchlint.config.errors import UsageError
from launchlint.config.values import unknown
from launchlint.facts.findings import Problem, Report
from launchlint.report.escape import inert_json, printable, without_commands
from launchlint.report.styled import Line, paragraph
from launchlint.report.text import caveats

if TYPE_CHECKING:
    from launchlint.api import Rule


class Catalogue:
    """Loads the rules when first asked, since that imports the whole analysis."""

    def __init__(self, plugins: list[str]) -> None:
        for folder in plugins:
            if not os.path.isdir(folder):
                raise UsageError(f"--plugin: {folder} is not a folder")
        self.folders = tuple(map(os.path.abspath, plugins))

    @cached_property
    def _loaded(self) -> tuple[tuple[Rule, ...], tuple[Problem, ...]]:
        from launchlint.checking.plugins import load_rules

        with working():
            return load_rules(self.folders)

    def rules(self) -> list[Rule]:
        return sorted(self._loaded[0], key=lambda rule: rule.name)

    def names(self) -> list[str]:
        return [rule.name for rule in self.rules()]

    def tell_problems(self) -> int:
        """Names the plugins that did not load, and gives the exit code."""
        problems = self._loaded[1]
        show(sys.stderr, lambda width: caveats(Report(problems=problems), width))
        return 2 if any(problem.fatal for problem in problems) else 0


def list_rules(plugins: list[str], output_format: TextOrJson) -> int:
    catalogue = Catalogue(plugins)
    rules = catalogue.rules()

    def table(width: int) -> list[Line]:
        column = max((len(rule.name) for rule in rules), default=0) + 2
        return [
            line
            for rule in rules
            for line in paragraph(
                [(printable(rule.name).ljust(column), "bold")], rule.summary, width
            )
        ]

    if output_format is TextOrJson.JSON:
        listed = [{"name": rule.name, "summary": rule.summary} for rule in rules]
        write(sys.stdout, inert_json({"schema": 1, "rules": listed}))
    else:
        show(sys.stdout, table)
    return catalogue.tell_problems()


def explain_rule(name: str, plugins: list[str]) -> int:
    catalogue = Catalogue(plugins)
    code = catalogue.tell_problems()
    rule = next((rule for rule in catalogue.rules() if rule.name == name), None)
    if rule is None:
        raise UsageError(unknown("rule", name, catalogue.names()))
    page = "".join(f"{printable(line)}\n" for line in rule.page.expandtabs(4).splitlines())
    if not page.startswith("# "):
        page = f"# {printable(rule.name)}\n\n{page}"
    write(sys.stdout, _formatted(page) if wants_colour(sys.stdout) else without_commands(page))
    return code


def _formatted(page: str) -> str:
    from rich.console import Console
    from rich.markdown import Markdown

    console = Console(force_terminal=True)
    with console.capture() as capture:
        console.print(Markdown(page, code_theme="ansi_dark"))
    return capture.get()
