"""The `server` command: checks of one file each, as `check` would make them."""

from __future__ import annotations

from collections.abc import Mapping
from importlib import import_module
from importlib.util import find_spec

from launchlint.cli.checking import check_with_policy
from launchlint.cli.files import within
from launchlint.cli.invocation import Invocation
from launchlint.cli.settings import AnalysisFlags, PolicyFlags
from launchlint.config.errors import UsageError
from launchlint.run.jobs import load_engine, load_parser
from launchlint.server.documents import Result
from launchlint.server.warm import Memory, WarmWorkspace
from launchlint.source.paths import kind_of
from launchlint.source.python import is_python


def run_server(flags: AnalysisFlags, policy: PolicyFlags) -> int:
    if find_spec("pygls") is None:
        raise UsageError(
            "the server needs pygls: install it with `pip install 'launchlint[server]'`"
        )
    from launchlint.server.protocol import Server

    memory = Memory()

    def check(path: str, texts: Mapping[str, str]) -> Result:
        _load_for_workers()
        given = {**flags._asdict(), "paths": [path], "include": flags.include_paths}
        with within(given):
            invocation = Invocation(
                flags._replace(paths=[path]), False, texts, WarmWorkspace(memory)
            )
            shown = check_with_policy(invocation, policy)
        explain = (lambda: shown.explained().report) if shown.report.findings else None
        return Result(shown.report, invocation.sources, explain)

    return Server(check, _is_source).run()


def _is_source(path: str) -> bool:
    return kind_of(path) is not None or is_python(path)


def _load_for_workers() -> None:
    """What this process has loaded, no worker has to."""
    load_parser()
    load_engine()
    import_module("launchlint.repairs.search")
