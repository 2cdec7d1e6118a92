from types import SimpleNamespace

import pytest
from verify.cuda_cases import CASES, ENDLESS, pair
from verify.scenarios import finding_of, overrun

from launchlint.verify import EXPERIMENTS, verify_findings
from launchlint.verify.devices.ptx import SLOTS, redirect
from launchlint.verify.plan import make_plan
from launchlint.verify.trial import DeviceFacts, Stop, Trial, TrialResult


class CompilingBench:
    """Builds the module of each trial as a GPU run would, and runs nothing."""

    device = DeviceFacts(
        "cuda", "none", False, True, 1024, (1024, 1024, 64), (65535,) * 3, 99 << 10
    )

    def __init__(self, first_result="clean"):
        self.modules = []
        self._result = first_result

    def run(self, trial):
        from launchlint.verify.devices.nvrtc import build

        assert isinstance(trial, Trial)
        entry, cubin, moved = build(trial, 80)
        expected = {i for i, r in enumerate(trial.regions) if r.variable and r.place != "native"}
        assert set(moved.variables if moved else ()) == expected
        self.modules.append(cubin)
        assert entry.encode() in self.modules[-1]
        assert (SLOTS.encode() in self.modules[-1]) == bool(expected)
        result, self._result = self._result, "clean"
        return TrialResult(result)


@pytest.mark.parametrize("name", [name for name in CASES if CASES[name].source])
def test_every_harness_compiles_without_a_gpu(name, nvrtc, tmp_path):
    kind = CASES[name].fault.kind
    plan = make_plan(finding_of(CASES[name], "cuda", tmp_path), (), ())
    assert plan.problem == ""
    bench = CompilingBench("refused" if kind == "rejected" else "clean")
    EXPERIMENTS[kind](plan, bench)
    assert len(bench.modules) >= 2
    assert all(module.startswith(b"\x7fELF") for module in bench.modules)


def test_a_compile_error_names_the_users_line(nvrtc, tmp_path):
    example = pair("inconclusive", "a[i] = undeclared;", overrun(0, 400))
    plan = make_plan(finding_of(example, "cuda", tmp_path), (), ())
    with pytest.raises(Stop) as stop:
        EXPERIMENTS["overrun"](plan, CompilingBench())
    assert stop.value.status == "inconclusive"
    assert stop.value.detail.startswith(
        'did not compile: main.cu(2): error: identifier "undeclared"'
    )


@pytest.mark.gpu
@pytest.mark.parametrize("name", CASES)
def test_on_a_gpu(name, cuda_gpu, tmp_path):
    (finding,) = verify_findings([finding_of(CASES[name], "cuda", tmp_path)], timeout=120)
    status, detail = finding.verification
    if "can access pageable host memory" in detail and CASES[name].status == "confirmed":
        pytest.skip(detail)
    assert status == CASES[name].status, detail
    assert CASES[name].says in detail


@pytest.mark.gpu
def test_an_endless_kernel_costs_one_finding(cuda_gpu, tmp_path):
    findings = [finding_of(c, "cuda", tmp_path) for c in (ENDLESS, CASES["copy too long"])]
    endless, other = verify_findings(findings, timeout=15)
    assert endless.verification.status == "inconclusive"
    assert "timed out after 15 s" in endless.verification.detail
    assert other.verification.status == "confirmed"


@pytest.mark.parametrize(
    "taken",
    [
        "mov.u64 %rd1, tile;\ncvta.shared.u64 %rd2, %rd1;",
        "mov.u32 %r1, tile;\n{ .reg .b64 %tmp;\n cvt.u64.u32 %tmp, %r1;\n"
        " cvta.shared.u64 %rd2, %tmp; }",
    ],
    ids=["nvrtc-13.0", "nvrtc-13.5"],
)
def test_a_shared_address_is_redirected_as_each_compiler_takes_it(taken):
    ptx = f".address_size 64\n.extern .shared .align 16 .b8 tile[];\n{taken}\nret;"
    region = SimpleNamespace(variable="dynamic", place="end", name="tile")
    moved = redirect(ptx, "k", SimpleNamespace(regions=[region], only_block=None))
    assert moved.ptx.endswith(f"tile[];\n\nld.global.u64 %rd2, [{SLOTS}+0];\nret;")
