"""What the hook does: `check` on the files of a commit."""

import json

import pytest
from linting import write
from report.examples import PROGRAM

KERNEL = PROGRAM.partition("int main")[0]
MAIN = '#include "sizes.h"\n' + PROGRAM.replace("1000", "count()")
DECLARED = "int count();\n"
HOST = """\
#include <CL/cl.h>
#include <fstream>
#include <sstream>
int main() {
    std::ifstream file("fill.cl");
    std::stringstream text;
    text << file.rdbuf();
    std::string source = text.str();
    const char *start = source.c_str();
    cl_context context = clCreateContextFromType(0, CL_DEVICE_TYPE_GPU, 0, 0, 0);
    cl_command_queue queue = clCreateCommandQueue(context, 0, 0, 0);
    cl_program program = clCreateProgramWithSource(context, 1, &start, 0, 0);
    clBuildProgram(program, 0, 0, "-I .", 0, 0);
    cl_kernel kernel = clCreateKernel(program, "fill", 0);
    cl_mem out = clCreateBuffer(context, CL_MEM_READ_WRITE, 4000, 0, 0);
    clSetKernelArg(kernel, 0, sizeof out, &out);
    size_t items = 1000;
    clEnqueueNDRangeKernel(queue, kernel, 1, 0, &items, 0, 0, 0, 0);
}
"""
IDLE = "__global__ void idle() {}\n"
# The first file of each is the one that changed.
PROGRAMS = {
    "macro": {"sizes.h": "#define count() 1000\n", "main.cu": MAIN},
    "function": {"sizes.cpp": "int count() { return 1000; }\n", "sizes.h": DECLARED, "m.cu": MAIN},
    "macro_behind_a_function": {
        "limits.hpp": "#define COUNT 1000\n",
        "sizes.cpp": '#include "limits.hpp"\nint count() { return COUNT; }\n',
        "sizes.h": DECLARED,
        "main.cu": MAIN,
    },
    "constant": {
        "sizes.cpp": "extern const int size = 1000;\n",
        "sizes.h": "extern const int size;\n#define count() size\n",
        "main.cu": MAIN,
    },
    "launcher_with_a_result": {
        "setup.cu": IDLE + "int count() { idle<<<1, 1>>>(); return 1000; }\n",
        "sizes.h": DECLARED,
        "main.cu": MAIN,
    },
    "launcher_with_an_output": {
        "setup.cu": IDLE + "void ask(int *n) { idle<<<1, 1>>>(); *n = 1000; }\n",
        "sizes.h": "void ask(int *);\ninline int count() { int n; ask(&n); return n; }\n",
        "main.cu": MAIN,
    },
    "macro_in_a_kernel_file": {
        "step.h": "#define STEP 1\n",
        "fill.cu": '#include "step.h"\n' + KERNEL.replace("[i]", "[i + STEP]"),
        "main.cu": "__global__ void fill(float *);\n"
        + PROGRAM.removeprefix(KERNEL).replace("1000", "1024"),
    },
    "macro_in_opencl": {
        "step.h": "#define STEP 1\n",
        "fill.cl": '#include "step.h"\n'
        "__kernel void fill(__global float *out) { out[get_global_id(0) + STEP] = 0; }\n",
        "main.cpp": HOST,
    },
    "makefile": {"Makefile": "all:\n", "main.cu": PROGRAM},
    "makefile_apart": {"make/Makefile": "all: ../src/main.cu\n", "src/main.cu": PROGRAM},
    "included_makefile": {
        "common/flags.mk": "",
        "app/Makefile": "include ../common/flags.mk\n",
        "app/main.cu": PROGRAM,
    },
    "cmake_module": {"cmake/Sizes.cmake": "", "CMakeLists.txt": "include(Sizes)", "m.cu": PROGRAM},
    "config": {
        "launchlint.toml": "defines = ['COUNT=1000']",
        "main.cu": PROGRAM.replace("1000", "COUNT"),
        "sub/launchlint.toml": "",
        "sub/old.cu": PROGRAM,
    },
    "header_of_a_sub_project": {
        "sizes.h": "#ifdef SMALL\n#define count() 1000\n#else\n#define count() 1024\n#endif\n",
        "sub/launchlint.toml": "defines = ['SMALL']",
        "sub/main.cu": MAIN,
    },
}


def faulty_files(launchlint, *paths):
    report = json.loads(launchlint("check", "--format", "json", "-j1", *paths).out)
    return [finding["path"] for finding in report["findings"]]


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_commit_fails_for_its_own_program_alone(launchlint, project, name):
    (project / "fill.cu").unlink()
    write(project / "new", PROGRAMS[name])
    write(project / "old", {"main.cu": PROGRAM, "Makefile": "all:\n"})
    (path,) = faulty_files(launchlint, f"new/{next(iter(PROGRAMS[name]))}")
    assert path.startswith("new/")


def test_a_file_that_only_launches_is_not_blamed_for_its_neighbour(launchlint, project):
    other = "__global__ void one(float *p) { *p = 1; }\n"
    other += "void run(float *p) { cudaMemset(p, 0, 4); one<<<1, 1>>>(p); }\n"
    main = "void run(float *);\n" + PROGRAM.replace("(d_out);", "(d_out);\n    run(d_out);")
    write(project, {"other.cu": other, "fill.cu": main})
    assert faulty_files(launchlint, "other.cu") == []


def test_another_tools_config_selects_nothing(launchlint, project):
    write(project, {"pyproject.toml": "[tool.ruff]\n"})
    result = launchlint("check", "pyproject.toml")
    assert (result.code, result.out[:19]) == (0, "Nothing was checked")
