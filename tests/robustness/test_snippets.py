"""Incomplete and broken code is analysed as far as it goes, and the report says what was lost."""

import pytest
from linting import check_programs, verdicts

KERNEL = "__global__ void fill(int *p) { p[threadIdx.x] = 1; }\n"
START = "int main() {\n  int *p;\n  cudaMalloc(&p, 32);\n"
LAUNCH = "  fill<<<1, 9>>>(p);\n"

# Each snippet, its launch's verdict, and whether there is a problem.
SNIPPETS = {
    "no-closing-brace": (KERNEL + START + LAUNCH, "faulty", False),
    "cut-after-launch": (KERNEL + START + LAUNCH + "  cudaMemcpy(p, ", "faulty", True),
    "cut-in-launch": (KERNEL + START + "  fill<<<1, ", "unknown", True),
    "open-comment": (KERNEL + START + LAUNCH + "} /* and so on", "faulty", False),
    "dots-after-launch": (KERNEL + START + LAUNCH + "  ...\n}", "faulty", False),
    "error-elsewhere": (
        KERNEL + "void other() { int = ; }\n" + START + LAUNCH + "}",
        "faulty",
        False,
    ),
    "missing-header": ('#include "gone.h"\n' + KERNEL + START + LAUNCH + "}", "faulty", False),
    "bare-statements": (KERNEL + "int *p;\ncudaMalloc(&p, 32);\n" + LAUNCH, "faulty", False),
    "kernel-not-shown": (START + LAUNCH + "}", "unknown", False),
    "broken-guard": (
        "__global__ void fill(int *p) { if (threadIdx.x >= ) return; p[threadIdx.x] = 1; }\n"
        + (START + LAUNCH + "}"),
        "unknown",
        True,
    ),
    "label-lost": (
        (KERNEL + START + "  if (rand()) goto done;\n" + LAUNCH.replace("9", "8"))
        + "  cudaFree)(;\ndone:\n  return 0;\n}",
        "unknown",
        True,
    ),
    "argument-minus-one": (
        """void run(cl_command_queue queue, cl_kernel kernel, cl_mem out, size_t n) {
            clSetKernelArg(kernel, -1, sizeof out, &out);
            clEnqueueNDRangeKernel(queue, kernel, 1, 0, &n, 0, 0, 0, 0);
        }""",
        "unknown",
        False,
    ),
    "code-fence": ("```cuda\n" + KERNEL + START + LAUNCH + "}\n```\n", "faulty", False),
    "merge-conflict": (
        KERNEL + START + "<<<<<<< ours\n" + LAUNCH + "=======\n  p = 0;\n>>>>>>> theirs\n}\n",
        "faulty",
        True,
    ),
    "no-break-spaces": ((KERNEL + START + LAUNCH + "}").replace(" ", "\xa0"), "faulty", False),
}


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    programs = {name: {"main.cu": source} for name, (source, *_) in SNIPPETS.items()}
    return check_programs(tmp_path_factory.mktemp("snippets"), programs)


@pytest.mark.parametrize("name", SNIPPETS)
def test_a_snippet_is_analysed_as_far_as_it_goes(reports, name):
    report, (_, verdict, lost) = reports[name], SNIPPETS[name]
    assert verdicts(report) == [verdict], report
    assert len(report["findings"]) == (verdict == "faulty")
    assert ["could not be parsed" in p["message"] for p in report["problems"]] == [True] * lost
