"""The plain data that the options are gathered into."""

from enum import StrEnum
from typing import NamedTuple


class Format(StrEnum):
    TEXT = "text"
    CONCISE = "concise"
    JSON = "json"
    SARIF = "sarif"
    GITHUB = "github"
    GITLAB = "gitlab"


class TextOrJson(StrEnum):
    TEXT = "text"
    JSON = "json"


class Level(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"
    NEVER = "never"


class AnalysisFlags(NamedTuple):
    paths: list[str]
    config: str | None
    include_paths: list[str]
    defines: list[str]
    compile_commands: str | None
    arch: str | None
    plugins: list[str]
    exclude: list[str]
    strict: bool | None
    jobs: int
    no_cache: bool
    cache_dir: str | None
    stdin_filename: str | None


class PolicyFlags(NamedTuple):
    select: list[str] | None
    ignore: list[str]
    notes: bool | None
    fail_on: Level | None
    baseline: str | None
    write_baseline: str | None
    report_unused_ignores: bool | None
    fail_on_unknown: bool | None


class RepairFlags(NamedTuple):
    search: bool
    fix: bool
    diff: bool


class VerifyFlags(NamedTuple):
    verify: bool
    device: str | None
    timeout: float
    emit_repro: str | None


VERIFY_SECONDS = 30.0
