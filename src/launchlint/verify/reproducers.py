"""Plans on disk: a folder for each, with `plan.json` and the kernel's text."""

from __future__ import annotations

import hashlib
import json
import os
import re
import types
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from launchlint.facts.findings import Finding
from launchlint.facts.scenario import Address, ArgumentImage, BufferImage, Scenario
from launchlint.ir.source import Span
from launchlint.source.boundary import Boundary
from launchlint.source.writing import replace_file
from launchlint.verify.errors import VerifyError
from launchlint.verify.plan import Plan

FORMAT = 1
_PLAN = "plan.json"
_KERNEL_FILES = {"cuda": "kernel.cu", "opencl": "kernel.cl"}
_hints = cache(get_type_hints)


def write_plan(plan: Plan, folder: Path) -> Path:
    """The same finding always goes to the same place, so a second run replaces the first's."""
    # What served to make the kernel's text says nothing on another machine.
    scenario = plan.scenario._replace(
        unit="", source="", options="", kernel_key="", include_paths=(), defines=()
    )
    finding = plan.finding._replace(scenario=scenario, verification=None)
    document = {
        "format": FORMAT,
        "options": plan.options,
        "problem": plan.problem,
        "finding": _encode(finding),
    }
    identity = json.dumps([_encode(finding.span), finding.message, finding.buffer])
    mark = hashlib.sha256(identity.encode()).hexdigest()[:8]
    title = re.sub(r"[^\w-]+", "_", f"{finding.rule}-{finding.kernel}", flags=re.ASCII)
    place = folder / f"{title[:80].rstrip('-')}-{mark}"
    if place.is_symlink():
        raise VerifyError(f"{place} is a link, so the reproducer was not written; remove it")
    place.mkdir(exist_ok=True)
    if plan.source:
        replace_file(str(place / _KERNEL_FILES[scenario.api]), plan.source.encode(errors="replace"))
    replace_file(str(place / _PLAN), f"{json.dumps(document, indent=1)}\n".encode())
    return place


def read_plans(folder: Path) -> list[Plan]:
    """`folder` is one reproducer, or holds any number of them."""
    if not folder.is_dir():
        raise VerifyError(f"{folder} is not a folder")
    files = [folder / _PLAN] if (folder / _PLAN).is_file() else sorted(folder.glob(f"*/{_PLAN}"))
    if not files and any(folder.iterdir()):
        raise VerifyError(f"{folder} holds no reproducer; `check --emit-repro` writes them")
    return [_read_plan(file, folder) for file in files]


def _own_text(file: Path, folder: Path) -> str:
    if not Boundary().with_named([str(folder)]).holds(str(file)):
        raise VerifyError(f"{file} leads out of {folder} through a link, so it was not read")
    return file.read_text("utf-8")


def _read_plan(file: Path, folder: Path) -> Plan:
    try:
        document = json.loads(_own_text(file, folder))
        version = document.get("format") if isinstance(document, dict) else None
        if version != FORMAT:
            raise ValueError(f"its format is {version}, and this launchlint reads format {FORMAT}")
        finding: Finding = _decode(document.get("finding"), Finding, "finding")
        if finding.scenario is None:
            raise ValueError("it has no scenario")
        _check_references(finding.scenario)
        options, problem = (_decode(document.get(k, ""), str, k) for k in ("options", "problem"))
        source = ""
        if not problem and finding.scenario.fault.kind != "copy":
            source = _own_text(file.parent / _KERNEL_FILES[finding.scenario.api], folder)
    except OSError as error:
        raise VerifyError(f"cannot read {error.filename}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise VerifyError(f"{file} is not a usable plan: {error}") from None
    return Plan(finding, source, options, problem)


def _check_references(scenario: Scenario) -> None:
    holders: list[BufferImage | ArgumentImage] = [*scenario.buffers, *scenario.arguments]
    data = [datum for holder in holders for datum in holder.data]
    used = [datum.value.buffer for datum in data if isinstance(datum.value, Address)]
    for index in (*used, scenario.fault.buffer):
        if index is not None and not 0 <= index < len(scenario.buffers):
            raise ValueError(f"it refers to buffer {index}, but has {len(scenario.buffers)}")
    if min([scenario.fault.size, *(h.size for h in holders), *(d.size for d in data)]) < 0:
        raise ValueError("a size is negative")


def _encode(value: Any) -> Any:
    if isinstance(value, Span):
        value = _with_path(value, _relative)
    if hasattr(value, "_asdict"):
        return {name: _encode(field) for name, field in value._asdict().items()}
    return [_encode(item) for item in value] if isinstance(value, tuple) else value


def _decode(value: Any, kind: Any, where: str) -> Any:
    """`value` as the annotated type `kind`, or a ValueError that names the field."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, types.UnionType):
        fitting = [part for part in parts if _has_shape(value, part)]
        return _decode(value, (fitting or parts)[0], where)
    if not _has_shape(value, kind):
        raise ValueError(f"`{where}` is missing or has the wrong type")
    if origin is tuple:
        kinds = [parts[0]] * len(value) if parts[-1] is Ellipsis else parts
        pairs = enumerate(zip(value, kinds, strict=True))
        return tuple(_decode(item, part, f"{where}[{n}]") for n, (item, part) in pairs)
    if not hasattr(kind, "_fields"):
        return value
    fields = {
        name: _decode(value.get(name), hint, f"{where}.{name}")
        for name, hint in _hints(kind).items()
        if name in value or name not in kind._field_defaults
    }
    record = kind(**fields)
    return _with_path(record, os.path.abspath) if kind is Span else record


def _has_shape(value: Any, kind: Any) -> bool:
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Literal:
        return value in parts
    if origin is tuple:
        return isinstance(value, list) and (parts[-1] is Ellipsis or len(value) == len(parts))
    if kind is int:
        return isinstance(value, int)
    return isinstance(value, dict) if hasattr(kind, "_fields") else type(value) is kind


def _with_path(span: Span, convert: Callable[[str], str]) -> Span:
    return span._replace(path=convert(span.path))


def _relative(path: str) -> str:
    """So that another checkout, on the machine with the device, can show the source."""
    try:
        return Path(os.path.relpath(path)).as_posix()
    except ValueError:
        return path
