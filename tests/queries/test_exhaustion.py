"""Hard questions that use up the solver's budget do not hide an easy one."""

from contextlib import closing

from engine.traces import trace_of
from linting import alarms, check_programs

from launchlint.queries.answers import Answers
from launchlint.queries.examples import Example
from launchlint.solver.solving import TOTAL_WORK_LIMIT, Solver

SOURCE = """
__global__ void k(int *a) { a[threadIdx.x] = 0; a[threadIdx.x + 1] = 0; }
int main() { int *d; cudaMalloc(&d, 64 * sizeof(int)); k<<<1, 64>>>(d); }
"""


def test_a_plain_access_is_answered_after_the_budget(tmp_path):
    trace = trace_of(tmp_path, SOURCE)
    with closing(Solver()) as solver:
        answers = Answers(trace, solver, None, None)
        solver.excuse(-2 * TOTAL_WORK_LIMIT)
        assert solver.exhausted
        [launch] = trace.launches
        inside, outside = (answers.bounds(launch, access) for access in launch.accesses)
    assert inside is None
    assert isinstance(outside, Example) and outside.severity == "error"


def test_a_plain_overrun_is_found_after_many_hard_accesses(tmp_path):
    size = "(n + (p * p * p + q * q * q == n * n * n))"
    hard = "\n".join(
        f"a[(i * i * {c} + p * q * i) % (n * p + {c}) * (q + i) / (p + {c}) % {size}] = 0;"
        for c in range(1, 9)
    )
    source = f"""__global__ void k(int *a, int *b, int n, int p, int q) {{
        int i = blockIdx.x * 128 + threadIdx.x; if (i >= n) return;\n{hard}\nb[i + 1] = 0; }}
    int main(int, char **v) {{
        int n = atoi(v[1]), p = atoi(v[2]), q = atoi(v[3]), *a, *b;
        if (n < 1 || p < 1 || q < 1 || n > 1000 || p > 30 || q > 30) return 1;
        cudaMalloc(&a, n * 4); cudaMalloc(&b, n * 4); k<<<(n + 127) / 128, 128>>>(a, b, n, p, q);
    }}"""
    trace = trace_of(tmp_path, source)
    with closing(Solver()) as solver:
        answers = Answers(trace, solver, None, None)
        [launch] = trace.launches
        *_, last = (answers.bounds(launch, access) for access in launch.accesses)
    assert isinstance(last, Example) and last.severity == "warning"


def test_a_fault_of_every_run_is_found_behind_a_check_that_was_not_followed(tmp_path):
    source = """__global__ void k(int *out) {
        int own[3];
        for (int i = 0; i < %d; i++) own[i] = i;
        out[0] = own[1];
    }
    int blocks_for(int);
    int main(int, char **argv) {
        int n = atoi(argv[1]), blocks = blocks_for(n), *out;
        if (blocks < 1 || blocks > n) return 1;
        cudaMalloc(&out, 4);
        k<<<blocks, 32>>>(out);
    }"""
    reports = check_programs(tmp_path, {f"n{n}": {"a.cu": source % n} for n in (3, 4)})
    assert alarms(reports["n3"]) == []
    [found] = (each for each in alarms(reports["n4"]) if each["rule"] == "local-overrun")
    assert found["message"] == "a thread writes past the end of `own`"
