"""`--fail-on-unknown`: a launch that is not settled becomes a finding, in every format."""

from launchlint.facts.findings import Finding, LaunchReport, Related

UNKNOWN_LAUNCH = "unknown-launch"
_ACCEPT = "accept it with `--write-baseline`"


def as_finding(launch: LaunchReport) -> Finding:
    name = f"the launch of `{launch.kernel}`" if launch.kernel else "this launch"
    why = f": {launch.reasons[0].message}" if launch.reasons else ""
    remedy = next((reason.remedy for reason in launch.reasons if reason.remedy), "")
    return Finding(
        UNKNOWN_LAUNCH,
        "warning",
        f"{name} is not proved safe{why}",
        launch.span,
        related=tuple(Related(each.span, each.message) for each in launch.reasons if each.span),
        help=f"{remedy}; or {_ACCEPT}" if remedy else f"settle it, or {_ACCEPT}",
        kernel=launch.kernel,
    )
