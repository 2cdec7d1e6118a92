"""A missing argument makes a call opaque. A bug in a model is not taken for one."""

import json
import subprocess
import sys

import pytest
from engine.traces import trace_of

from launchlint.engine.values import integer

PROGRAM = """\
__global__ void at(int *d, int i) { d[i] = 0; }
int pick(int, int);
int main() { int *d; cudaMalloc(&d, 400); at<<<1, 1>>>(d, pick(1, 2)); }
"""


def modelled(folder, use):
    def model(call):
        use(call)
        return integer(5)

    [launch] = trace_of(folder, PROGRAM, pick=model).launches
    return launch.accesses[0].offset.constant == 20


USES = {
    "index": lambda call, last: call.arguments[last],
    "from the end": lambda call, last: call.arguments[-1 - last],
    "slice": lambda call, last: call.arguments[: last + 1],
    "term": lambda call, last: call.term(last),
    "type": lambda call, last: call.types[last],
    "text as written": lambda call, last: call.written(last),
    "replaced": lambda call, last: call.with_arguments(call.arguments[1:]).term(last - 1),
}


@pytest.mark.parametrize("use", USES.values(), ids=USES)
def test_a_missing_argument_makes_the_call_opaque(tmp_path, use):
    assert modelled(tmp_path, lambda call: use(call, 1))
    assert not modelled(tmp_path, lambda call: use(call, 2))


def test_the_remaining_arguments_may_be_none(tmp_path):
    assert modelled(tmp_path, lambda call: call.arguments[3:])


@pytest.mark.parametrize("name", ["cuMemcpyHtoD", "cuLaunchKernel", "atomicAdd", "__ll_thread"])
def test_a_users_shorter_function_of_a_library_name_is_opaque(tmp_path, name):
    source = PROGRAM.replace("pick(int, int)", "pick()").replace("1, 2", "").replace("pick", name)
    [launch] = trace_of(tmp_path, source).launches
    assert launch.accesses[0].offset.mentions("opaque")


def test_a_model_that_raises_index_error_is_reported_as_a_problem(tmp_path):
    (tmp_path / "main.cu").write_text(PROGRAM)
    script = (
        "import runpy\n"
        "from launchlint.models.host import libc\n"
        "libc.MODELS['pick'] = lambda call: [][0]\n"
        "runpy.run_module('launchlint', run_name='__main__')\n"
    )
    command = [sys.executable, "-c", script, "check", "--format", "json", "--no-cache", "-j", "1"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    report = json.loads(run.stdout)
    [problem] = report["problems"]
    assert "IndexError" in problem["message"]
    assert [launch["verdict"] for launch in report["launches"]] == ["unknown"]
