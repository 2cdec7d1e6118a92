"""Which findings the user wants to see, and whether they fail the run. Verdicts never change."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import NamedTuple

from launchlint.checking.verdicts import without
from launchlint.config.errors import UsageError
from launchlint.config.settings import Configs, FailOn, RuleNames, matches
from launchlint.config.values import unknown
from launchlint.facts.findings import SEVERITIES, Finding, Report
from launchlint.policy.ratchet import UNKNOWN_LAUNCH
from launchlint.policy.suppression import Ignore, Suppressions
from launchlint.report.closing import Withheld
from launchlint.source.files import Files

UNUSED_IGNORE = "unused-ignore"


class Selection(NamedTuple):
    """The rules named on the command line, over those of each file's config."""

    configs: Configs
    select: tuple[str, ...] | None = None  # replaces the config's `select` and `ignore`
    ignore: tuple[str, ...] = ()

    def wants(self, path: str, rule: str) -> bool:
        config = self.configs.of_file(path)
        if self.select is not None:
            chosen = rule in self.select
        else:
            chosen = (config.select is None or rule in config.select) and rule not in config.ignore
        return (
            chosen
            and rule not in self.ignore
            and not any(
                rule in rules and matches((pattern,), config.folder, path)
                for pattern, rules in config.per_file_ignores
            )
        )

    def graded(self, finding: Finding) -> Finding:
        """A note stays one: no ordinary input meets it, however much the rule matters."""
        if finding.severity == "note":
            return finding
        severities = dict(self.configs.of_file(finding.span.path).severities)
        return finding._replace(
            severity=severities.get(finding.rule, finding.severity),
            occurrences=tuple(map(self.graded, finding.occurrences)),
        )


def named_rules(values: Iterable[str], flag: str, rule_names: RuleNames) -> tuple[str, ...]:
    """The rules in a repeatable, comma-separated flag."""
    names = tuple(name for value in values for name in value.replace(",", " ").split())
    for name in names:
        if name not in rule_names():
            raise UsageError(f"{flag}: {unknown('rule', name, rule_names())}")
    return names


def apply_policy(
    report: Report,
    selection: Selection,
    sources: Files,
    *,
    notes: bool,
    audited: Iterable[str],
    rule_names: RuleNames,
) -> tuple[Report, Withheld]:
    """`audited` are the files whose unused ignore comments become findings."""
    suppressions = Suppressions(sources)
    left = [without(finding, suppressions.silence) for finding in report.findings]
    unsilenced = list(filter(None, left))
    chosen = (without(f, lambda e: not selection.wants(e.span.path, e.rule)) for f in unsilenced)
    wanted = [selection.graded(finding) for finding in chosen if finding]
    shown = [finding for finding in wanted if notes or finding.severity != "note"]
    withheld = Withheld(
        notes=len(wanted) - len(shown),
        suppressed=sum(a is not b for a, b in zip(left, report.findings, strict=True)),
        deselected=len(unsilenced) - len(wanted),
    )
    # In a file that was not analysed, nothing shows whether a comment is needed.
    troubled = {problem.path for problem in report.problems}
    shown += [
        _unused(ignore, rule_names)
        for path in audited
        if path not in troubled
        for ignore in suppressions.unused(path)
    ]
    problems = report.problems + tuple(suppressions.problems)
    return report._replace(findings=tuple(shown), problems=problems), withheld


def _unused(ignore: Ignore, rule_names: RuleNames) -> Finding:
    if any(fnmatchcase(name, ignore.rule) for name in rule_names()):
        message, advice = f"no `{ignore.rule}` finding is ignored here", "remove the comment"
    else:
        message, advice = unknown("rule", ignore.rule, rule_names()).split("; ", 1)
    return Finding(UNUSED_IGNORE, "warning", message, ignore.span, help=advice)


def is_incomplete(report: Report, strict: bool) -> bool:
    """Whether the run failed to do what it was asked, whatever it found."""
    return (
        any(problem.fatal or strict for problem in report.problems)
        or (report.files_given > 0 and report.files_analysed == 0)
        or (strict and report.files_analysed < report.files_given)
    )


def exit_code(report: Report, fail_on: FailOn, strict: bool) -> int:
    if is_incomplete(report, strict):
        return 2
    failing = () if fail_on == "never" else SEVERITIES[: SEVERITIES.index(fail_on) + 1]
    return int(any(f.severity in failing or f.rule == UNKNOWN_LAUNCH for f in report.findings))
