"""Running findings on a device. Nothing here may import the analysis."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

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
from launchlint.source.files import Files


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

    with _bad_input_as_usage():
        if flags.emit_repro is not None:
            written = emit_reproducers(
                findings,
                flags.emit_repro,
                include_paths=options.include_paths,
                defines=options.defines,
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
            )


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

    def readable(width: int) -> list[Line]:
        return [*diagnostics(findings, Files(), width), *paragraph([], closing, width, "bold")]

    deliver(json_findings(findings) if output_format is TextOrJson.JSON else readable, output_file)
    return int(statuses["confirmed"] > 0)
