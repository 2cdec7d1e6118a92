"""A jump in code that did not parse may pass over what a proof rests on."""

from linting import check_programs, verdicts

KERNEL = "__global__ void k(float *p) { p[threadIdx.x] = 0; }\n"
LAUNCH = "float *d; cudaMalloc(&d, n * sizeof(float)); k<<<1, 64>>>(d);"
BODIES = {
    "goto": ("if (argc > 1) { @@ goto skip; }\nn = 64;\nskip: ;", "unknown"),
    "break": ("for (int i = 0; i < 8; i++) { if (argc > 1) { @@ break; }\nn += 8; }", "unknown"),
    "none": ("for (int i = 0; i < 8; i++) { if (argc > 1) { @@; }\nn += 8; }", "safe"),
}


def test_only_a_jump_costs_the_proof(tmp_path):
    programs = {
        name: {"main.cu": f"{KERNEL}int main(int argc, char **) {{ int n = 0;\n{body}\n{LAUNCH} }}"}
        for name, (body, _) in BODIES.items()
    }
    reports = check_programs(tmp_path, programs)
    found = {name: verdicts(report) for name, report in reports.items()}
    assert found == {name: [verdict] for name, (_, verdict) in BODIES.items()}
