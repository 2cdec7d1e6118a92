"""Statuses that need no device."""

import pytest
from verify import opencl_cases
from verify.cuda_cases import CASES
from verify.scenarios import finding_of

from launchlint.verify import EXPERIMENTS, verify_findings
from launchlint.verify.devices.selection import choose
from launchlint.verify.plan import Plan
from launchlint.verify.trial import DeviceFacts, Stop, TrialResult


class ScriptedBench:
    def __init__(self, answer, reads_host_memory=False):
        limits = (1024, (1024, 1024, 64), (65535,) * 3, 99 << 10)
        self.device = DeviceFacts("cuda", "card", reads_host_memory, True, *limits)
        self.answer = answer
        self.trials = []

    def run(self, trial):
        self.trials.append(trial)
        return TrialResult(self.answer(trial), "code")


def experiment(name, bench, folder):
    plan = Plan(finding_of(CASES[name], "cuda", folder))
    return EXPERIMENTS[plan.scenario.fault.kind](plan, bench)


def guarded(trial):
    return any(region.guard for region in trial.regions)


@pytest.mark.parametrize(
    ("with_guard", "control", "status"),
    [
        ("fault", "clean", "confirmed"),
        ("clean", "clean", "not-reproduced"),
        ("fault", "fault", "inconclusive"),
        ("failed", "clean", "inconclusive"),
        ("misaligned", "clean", "inconclusive"),
    ],
)
def test_only_a_fault_with_a_clean_control_confirms(with_guard, control, status, tmp_path):
    bench = ScriptedBench(lambda trial: with_guard if guarded(trial) else control)
    assert experiment("write past the end", bench, tmp_path).status == status


def test_only_the_named_end_of_the_named_buffer_is_guarded(tmp_path):
    bench = ScriptedBench(lambda trial: "fault" if guarded(trial) else "clean")
    experiment("write past the end", bench, tmp_path)
    control, run = bench.trials
    assert [region.high >= 512 for region in control.regions] == [True, True]
    assert (run.regions[0].guard, run.regions[0].high) == ("high", 400)
    assert run.regions[1] == control.regions[1]


def test_only_the_named_host_buffer_stays_on_the_host(tmp_path):
    bench = ScriptedBench(lambda trial: "clean")
    experiment("host row", bench, tmp_path)
    control, run = ([region.place for region in trial.regions] for trial in bench.trials[:2])
    assert (control, run) == (["device"] * 3, ["device", "device", "host"])


def test_pageable_memory_access_is_named(tmp_path):
    bench = ScriptedBench(lambda t: "fault" if t.regions[2].place == "nowhere" else "clean", True)
    status, detail = experiment("host row", bench, tmp_path)
    assert status == "inconclusive"
    assert "card can access pageable host memory" in detail


def test_a_refusal_that_the_control_shares_confirms_nothing(tmp_path):
    bench = ScriptedBench(lambda trial: "refused")
    assert experiment("block too large", bench, tmp_path).status == "inconclusive"
    assert [trial.launch.block for trial in bench.trials] == [(64, 32, 1), (32, 32, 1)]


def test_a_finding_without_a_scenario_is_kept_and_skipped(tmp_path):
    finding = finding_of(CASES["wrong copy"], "cuda", tmp_path)._replace(scenario=None)
    steps = []
    verified = verify_findings([finding], progress=lambda *step: steps.append(step))
    assert verified == (finding._replace(verification=("skipped", "nothing to run for this rule")),)
    assert steps == [("Verifying k", 0, 1), ("Verified", 1, 1)]


@pytest.mark.parametrize(("api", "package"), [("cuda", "cupy"), ("opencl", "pyopencl")])
def test_a_missing_package_gives_the_install_line(api, package, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(f"import sys; sys.modules[{package!r}] = None")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    (finding,) = verify_findings([finding_of(CASES["wrong copy"], api, tmp_path)])
    assert finding.verification.status == "skipped"
    assert finding.verification.detail.startswith("package missing: ")
    assert f'pip install ".[{api}]"' in finding.verification.detail


def test_no_driver_is_no_device(pocl, tmp_path, monkeypatch):
    monkeypatch.setenv("OCL_ICD_VENDORS", str(tmp_path))
    monkeypatch.delenv("OCL_ICD_FILENAMES", raising=False)
    finding = finding_of(opencl_cases.CASES["wrong copy"], "opencl", tmp_path)
    (finding,) = verify_findings([finding], device=pocl)
    assert finding.verification.status == "skipped"
    assert finding.verification.detail.startswith("no device: ")


def test_the_working_directory_is_never_imported(pocl, tmp_path, monkeypatch):
    (tmp_path / "numpy.py").write_text("raise SystemExit('imported')")
    monkeypatch.chdir(tmp_path)
    finding = finding_of(opencl_cases.CASES["copy too long"], "opencl", tmp_path)
    assert verify_findings([finding], device=pocl)[0].verification.status == "confirmed"


@pytest.mark.parametrize(
    ("selector", "position"),
    [("", 0), ("1", 1), ("a10", 1), ("cuda:1", 1), ("CUDA:A10", 1), ("opencl:1", 0)],
)
def test_device_selection(selector, position):
    assert choose("cuda", ["H100", "A10"], selector) == position


def test_a_device_that_is_not_there():
    with pytest.raises(Stop, match=r"no CUDA device matches `2` \(0: H100; 1: A10\)"):
        choose("cuda", ["H100", "A10"], "2")
