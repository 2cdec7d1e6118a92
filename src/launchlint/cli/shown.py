"""A run, and what the user's policy leaves of its report."""

from __future__ import annotations

from typing import NamedTuple

from launchlint.cli.invocation import Invocation
from launchlint.config.settings import FailOn
from launchlint.facts.findings import Finding, Report
from launchlint.report.closing import Withheld


class Shown(NamedTuple):
    invocation: Invocation
    report: Report
    withheld: Withheld
    fail_on: FailOn
    unknown: tuple[Finding, ...]  # launches that the ratchet does not let pass

    def explained(self, effort: int = 1) -> Shown:
        """With the causes of its findings. `effort` multiplies the search's budgets."""
        findings = self.invocation.explained(self.report.findings, effort)
        if not findings:
            return self
        from launchlint.repairs.advice import with_remedies

        launches = tuple(with_remedies(launch, findings) for launch in self.report.launches)
        return self._replace(report=self.report._replace(findings=findings, launches=launches))
