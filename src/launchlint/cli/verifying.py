"""Running findings on a device. Nothing here may import the analysis."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from launchlint.cli.files import given
from launchlint.cli.output import check_destination, deliver
from launchlint.cli.settings import TextOrJson, VerifyFlags
from launchlint.cli.terminal import tell, working
from launchlint.config.errors import UsageError
from launchlint.config.options import Options
from launchlint.facts.findings import Finding
from launchlint.report.closing import counted
from launchlint.report.json_report import json_findings
from launchlint.report.styled import Line, paragraph
from launchlint.report.text import diagnostics
from launchlint.source.boundary import Boundary
from launchlint.source.files import Files
from launchlint.source.paths import relative


@contextmanager
def _bad_input_as_usage() -> Iterator[None]:
    from launchlint.verify import VerifyError

    try:
        yield
    except VerifyError as error:
        raise UsageError(str(error)) from error


def verified(
    findings: tuple[Finding, ...], options: Options, flags: VerifyFlags
) -> tuple[Finding, ...]:
    from launchlint.verify import emit_reproducers, verify_findings

    boundary = _readable(findings, options)
    with _bad_input_as_usage():
        if flags.emit_repro is not None:
            written = emit_reproducers(
                findings,
                flags.emit_repro,
                include_paths=options.include_paths,
                defines=options.defines,
                boundary=boundary,
                remark=tell,
            )
            tell(f"Wrote {counted(len(written), 'reproducer')} to {flags.emit_repro}.")
        if not flags.verify:
            return findings
        with working() as progress:
            return verify_findings(
                findings,
                include_paths=options.include_paths,
                defines=options.defines,
                device=flags.device,
                timeout=flags.timeout,
                progress=progress,
                boundary=boundary,
            )


def _readable(findings: tuple[Finding, ...], options: Options) -> Boundary:
    """Include folders count if the user gave the config or the database that names them."""
    boundary, config, database = given()
    if config:
        boundary = boundary.with_named(options.include_paths)
    if database:
        used = {path for each in findings if each.scenario for path in each.scenario.include_paths}
        boundary = boundary.with_named(sorted(used - set(options.include_paths)))
    return boundary


def run_reproducers(
    folder: str,
    device: str | None,
    timeout: float,
    output_format: TextOrJson,
    output_file: str | None,
) -> int:
    from launchlint.verify import verify_folder

    check_destination(output_file)
    with _bad_input_as_usage(), working() as progress:
        findings = verify_folder(folder, device=device, timeout=timeout, progress=progress)
    statuses = Counter(each.verification.status for each in findings if each.verification)
    totals = ", ".join(
        f"{statuses[status]} {status}"
        for status in ("confirmed", "not-reproduced", "inconclusive", "skipped")
    )
    closing = f"{counted(len(findings), 'reproducer')}: {totals}."
    # A plan may come from anyone, and name any file as its finding's place.
    outside = sorted({f.span.path for f in findings if not given().boundary.holds(f.span.path)})
    sources = Files((path, "") for path in outside)
    for path in filter(os.path.exists, outside if output_format is TextOrJson.TEXT else ()):
        tell(f"{relative(path)} is outside the project, so its lines are not shown.")

    def readable(width: int) -> list[Line]:
        return [*diagnostics(findings, sources, width), *paragraph([], closing, width, "bold")]

    deliver(json_findings(findings) if output_format is TextOrJson.JSON else readable, output_file)
    return int(statuses["confirmed"] > 0)
