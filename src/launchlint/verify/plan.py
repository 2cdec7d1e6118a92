"""A finding with the text of its kernel: all that a machine with a device needs."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from launchlint.facts.findings import Finding
from launchlint.facts.scenario import Scenario
from launchlint.source.files import Files

_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">].*$', re.MULTILINE)
_ONCE = re.compile(r"^[ \t]*#[ \t]*pragma[ \t]+once\b.*$", re.MULTILINE)


class Plan(NamedTuple):
    finding: Finding  # it has a scenario, whose `kernel` is the name in `source`
    source: str = ""
    options: str = ""  # OpenCL's build options
    problem: str = ""  # why there is no source

    @property
    def scenario(self) -> Scenario:
        assert self.finding.scenario is not None
        return self.finding.scenario


def make_plan(finding: Finding, include_paths: Sequence[str], defines: Sequence[str]) -> Plan:
    """`include_paths` and `defines` serve where the scenario does not have its own."""
    plan = Plan(finding)
    scenario = plan.scenario
    folders = scenario.include_paths or tuple(include_paths)
    if scenario.fault.kind == "copy":
        return plan
    if scenario.api == "opencl":
        return _opencl_plan(plan, folders)

    from launchlint.verify.excerpt.cutting import cut_kernel
    from launchlint.verify.excerpt.request import ExcerptError, Request

    if scenario.kernel_span is None:
        return plan._replace(problem="the kernel's place in the source is not known")
    request = Request(
        scenario.unit or scenario.kernel_span.path,
        scenario.kernel,
        scenario.kernel_span.path,
        scenario.kernel_span.line,
        folders,
        scenario.defines or tuple(defines),
        scenario.kernel_key,
    )
    try:
        excerpt = cut_kernel(request)
    except ExcerptError as error:
        return plan._replace(problem=f"the kernel could not be cut from its source: {error}")
    return Plan(finding._replace(scenario=scenario._replace(kernel=excerpt.kernel)), excerpt.text)


def _opencl_plan(plan: Plan, include_paths: tuple[str, ...]) -> Plan:
    scenario = plan.scenario
    places = [scenario.unit, scenario.kernel_span.path if scenario.kernel_span else ""]
    homes = [os.path.dirname(place) for place in places if place]
    named, options = _split_options(scenario.options)
    folders = [os.path.join(home, folder) for folder in named for home in (*homes, ".")]
    source = _with_includes(scenario.source, [*folders, *homes, *include_paths], (), set())
    return Plan(plan.finding, source, options)


def _split_options(options: str) -> tuple[list[str], str]:
    """The -I folders, which mean nothing on another machine, and the other options."""
    try:
        words = iter(shlex.split(options, posix=False))
    except ValueError:
        words = iter(options.split())
    folders, others = [], []
    for word in words:
        if word.startswith("-I"):
            folders.append((word[2:] or next(words, "")).strip("\"'"))
        elif word != "-Werror":  # a warning about our own rewriting must not stop the build
            others.append(word)
    return folders, " ".join(others)


def _with_includes(source: str, folders: list[str], opened: tuple[str, ...], once: set[str]) -> str:
    def expand(match: re.Match[str]) -> str:
        nearest = [os.path.dirname(path) for path in opened[-1:]]
        candidates = (os.path.realpath(os.path.join(f, match[1])) for f in (*nearest, *folders))
        path = next(filter(os.path.isfile, candidates), None)
        if path is None:
            return match[0]
        if path in opened or path in once:
            return ""
        try:
            text, pragmas = _ONCE.subn("", Files().read(path))
        except OSError:
            return match[0]
        if pragmas:
            once.add(path)
        return _with_includes(text, folders, (*opened, path), once)

    return _INCLUDE.sub(expand, source)
