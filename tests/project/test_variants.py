"""Code that a toolkit, a device or an open condition of the build chooses is checked each way."""

import pytest

from launchlint.config.options import Options
from launchlint.facts.profile import PROFILES
from launchlint.project.variants.pieces import Pieces, needs_of

PROGRAM = """
__global__ void fill(float *out) { out[blockIdx.x * 256 + threadIdx.x] = 1; }
int main() { float *out; cudaMalloc(&out, COUNT * sizeof(float)); fill<<<4, 256>>>(out); }
"""
RULE = "\nmain: main.cu\n\tnvcc $(FLAGS) $<\n"
DEFAULT = "#ifndef COUNT\n#define COUNT 1024\n#endif"
BY_DEVICE = """#define HOPPER 900
__global__ void fill(float *out) {
#if __CUDA_ARCH__ < HOPPER
    if (threadIdx.x < 100)
#endif
    out[threadIdx.x] = 1;
}
int main() { float *out; cudaMalloc(&out, 400); fill<<<1, 128>>>(out); }
"""
HOST = r"""#include <CL/cl.h>
#include <stdio.h>
void run(cl_context context, cl_command_queue queue, int wide, const char *name) {
    const char *source = "SOURCE";
    char options[64];
    sprintf(options, OPTIONS);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, options, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "fill", NULL);
    cl_mem out = clCreateBuffer(context, CL_MEM_READ_WRITE, 256, NULL, NULL);
    clSetKernelArg(kernel, 0, sizeof out, &out);
    size_t global = 64;
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, NULL, 0, NULL, NULL);
}
"""
SAFE, UNKNOWN = ([], "safe"), ([], "unknown")
ERROR, WARNING = (["error"], "faulty"), (["warning"], "faulty")


def outcome(scratch, files, **options):
    report = scratch.write(files).check(options=Options(**options))
    (launch,) = report.launches
    return [f.severity for f in report.findings if f.severity != "note"], launch.verdict


def chosen_by(condition, then=1000, otherwise=1024):
    return f"#if {condition}\n#define COUNT {then}\n#else\n#define COUNT {otherwise}\n#endif"


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        (chosen_by("CUDART_VERSION >= 13000"), WARNING),
        (chosen_by("__CUDACC_VER_MAJOR__ == 12"), WARNING),
        (chosen_by("12000 > CUDART_VERSION"), WARNING),
        (chosen_by("CUDART_VERSION / 1000 == 11", 2048), UNKNOWN),  # too many values to try
        (chosen_by("CUDART_VERSION < 4000"), SAFE),
        (chosen_by("CUDART_VERSION >= 13000", 2048), SAFE),
        (chosen_by("CUDART_VERSION >= 13000", 1000, 900), ERROR),
        (chosen_by("CUDART_VERSION < 12000") + "\n#if COUNT < 1024\n#error old\n#endif", SAFE),
    ],
    ids=range(8),
)
def test_toolkit(scratch, head, expected):
    assert outcome(scratch, {"main.cu": head + PROGRAM}) == expected


@pytest.mark.parametrize(("version", "expected"), [(13000, ERROR), (12080, SAFE)])
def test_a_pinned_toolkit_has_one_side(scratch, version, expected):
    files = {"main.cu": chosen_by("__CUDACC_VER_MAJOR__ >= 13") + PROGRAM}
    assert outcome(scratch, files, defines=(f"CUDART_VERSION={version}",)) == expected


def test_a_finding_names_its_variant(scratch):
    scratch.write({"main.cu": chosen_by("CUDART_VERSION >= 13000") + PROGRAM})
    assert scratch.check().findings[0].message.endswith(", when `CUDART_VERSION` is 13020")


@pytest.mark.parametrize(
    ("flags", "profile", "expected"),
    [
        ("", "default", WARNING),
        ("-arch=sm_75", "default", SAFE),
        ("-gencode arch=compute_80,code=sm_80 -gencode=arch=compute_90", "default", ERROR),
        ("-arch=sm_90", "sm_80", SAFE),
    ],
)
def test_architecture(scratch, flags, profile, expected):
    files = {"main.cu": BY_DEVICE, "Makefile": f"FLAGS = {flags}{RULE}"}
    assert outcome(scratch, files, profile=PROFILES[profile]) == expected


@pytest.mark.parametrize(
    ("flags", "head", "expected"),
    [
        ("FLAGS = -DCOUNT=1000", DEFAULT, ERROR),
        ("FLAGS = -DCOUNT=$(shell nproc)", DEFAULT, UNKNOWN),
        ("FLAGS = -DLEVEL=$(LEVEL)", chosen_by("LEVEL > 2"), UNKNOWN),
        ("FLAGS = -DLEVEL=$(LEVEL)", chosen_by("LEVEL < 2"), WARNING),
        ("FLAGS = -DCOUNT=1024 -DDATE=$(shell date)", "", SAFE),
        ("ifdef SMALL\nFLAGS = -DCOUNT=1000\nendif", DEFAULT, WARNING),
        ("ifdef BIG\nFLAGS = -DCOUNT=2048\nendif", DEFAULT, SAFE),
        ("small: main.cu\n\tnvcc -DCOUNT=1000 $<", DEFAULT, ERROR),
    ],
    ids=range(8),
)
def test_build(scratch, flags, head, expected):
    assert outcome(scratch, {"main.cu": head + PROGRAM, "Makefile": flags + RULE}) == expected


@pytest.mark.parametrize("head", ["typedef REAL real;", "#define T REAL\ntypedef T real;"])
def test_a_type_of_unknown_value_proves_nothing(scratch, head):
    source = head + PROGRAM.replace("float *", "real *").replace("COUNT", "1024")
    assert outcome(scratch, {"main.cu": source, "Makefile": "FLAGS=-DREAL=$(T)" + RULE}) == UNKNOWN


def test_a_launch_says_where_its_macros_came_from_and_follows_a_change(scratch):
    for lines in (1, 2):
        makefile = "\n" * lines + "FLAGS = -DCOUNT=1024 -DUNUSED" + RULE
        (launch,) = scratch.write({"main.cu": PROGRAM, "Makefile": makefile}).check().launches
        assert launch.given == (f"COUNT is 1024 (Makefile:{lines + 1})",)


def test_files_are_linked_with_those_of_their_own_target(scratch):
    kernel, main = PROGRAM.strip().replace("4, 256", "COUNT / 256, 256").split("\n")
    launch = "fill<<<COUNT / 256, 256>>>(out);"
    files = {
        "fill.cu": f"{kernel}\nvoid run(float *out) {{ {launch} }}",
        "main.cu": "void run(float *);\n" + main.replace(launch, "run(out);"),
        "Makefile": "a:\n\tnvcc -DCOUNT=2048 -c fill.cu\nb:\n\tnvcc -DCOUNT=512 main.cu fill.cu",
    }
    assert outcome(scratch, files) == SAFE


@pytest.mark.parametrize(
    ("condition", "options", "pins", "expected"),
    [
        ("__OPENCL_VERSION__ < CL_VERSION_2_0", '""', (), WARNING),
        ("__OPENCL_VERSION__ < 200", '"-cl-std=CL2.0"', (), SAFE),
        ("__OPENCL_VERSION__ < 200", '""', ("__OPENCL_VERSION__=120",), ERROR),
        ("!defined(cl_khr_fp16)", '""', (), WARNING),
        ("defined(cl_nv_pragma_unroll)", '""', (), WARNING),
        ("defined(cl_khr_fp16)", '""', ("cl_khr_fp16=0",), SAFE),
        ("WIDE", '"-DWIDE=%s", wide ? "1" : "0"', (), ERROR),
    ],
)
def test_opencl_device(scratch, condition, options, pins, expected):
    source = rf"#if {condition}\n#define T long\n#else\n#define T int\n#endif\n"
    source += "__kernel void fill(__global T *out) { out[get_global_id(0)] = 1; }"
    files = {"main.c": HOST.replace("SOURCE", source).replace("OPTIONS", options)}
    assert outcome(scratch, files, defines=pins) == expected


@pytest.mark.parametrize("head", ["typedef REAL T;", r"#define U REAL\ntypedef U T;"])
def test_an_opencl_type_from_an_unknown_option_proves_nothing(scratch, head):
    source = head + "__kernel void fill(__global T *out) { out[get_global_id(0)] = 1; }"
    host = HOST.replace("SOURCE", source).replace("OPTIONS", '"-DREAL=%s", name')
    assert outcome(scratch, {"main.c": host}) == UNKNOWN


@pytest.mark.parametrize(
    ("text", "matters"),
    [
        ("#if V\nint other() { return 1; }\n#endif\nint main() {}", False),
        ("int other() {\n#if V\nif (1) {\n#else\n{\n#endif\n} }\nint main() {}", False),
        ("#if V\n#pragma unroll\n#include <new>\n#endif\nint main() {}", False),
        ("#if V\n#define A 1\n#endif\n#if A\nconst int b = 2;\n#endif\nint main() { b; }", True),
        ("namespace n {\n#if W\n#elif V\nusing T = int;\n#endif\n}\nint main() { n::T t; }", True),
        ("typedef struct {\n#if V\nint a;\n#endif\n} S;\nint main() { S s; }", True),
        ("enum {\n#if V\nA,\n#endif\nB };\nint main() { B; }", True),
        ("template <int N = 1> constexpr int f() { return V; }\nint main() { f(); }", True),
        ('#if V\n#include "main.cu"\n#endif\nint main() {}', True),
    ],
    ids=range(9),
)
def test_only_what_the_entry_point_mentions_can_matter(text, matters):
    assert ("V" in needs_of({"main.cu": Pieces(text)}, ["main"], []).names) == matters


@pytest.mark.parametrize(
    ("meaning", "matters"),
    [('__attribute__((visibility("default"))) extern', False), ("static", True), ("", True)],
)
def test_a_macro_that_only_exports_makes_no_variants(meaning, matters):
    text = f"#ifdef SHARED\n#define API {meaning}\n#else\n#define API\n#endif\nAPI void f() {{}}\n"
    text += "API enum Kind kind();\n"
    assert ("SHARED" in needs_of({"a.cu": Pieces(text)}, ["f"], []).tested) == matters


SWITCHED = chosen_by("defined(BIG)", 1000, 1024)


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ('#include "config.h"\n' + DEFAULT, UNKNOWN),
        ('#include "config.h"\n' + SWITCHED, UNKNOWN),
        ("#include <lib.h>\n" + chosen_by("LIB_VERSION > 2"), UNKNOWN),
        ("#include <lib.h>\n" + chosen_by("LIB_VERSION > 2", 1024, 1000), WARNING),
        ("#include <lib.h>\n" + SWITCHED, SAFE),
        ('#include "config.h"\n#define BIG\n' + SWITCHED, ERROR),
        ('#include "config.h"\n' + chosen_by("defined(_WIN32) || __cplusplus < 2"), SAFE),
        ('#include "config.h"\n#ifndef ONCE\n#define ONCE\n#define COUNT 1024\n#endif', SAFE),
        ('#include "config.h"\n#ifdef BIG\nint unused;\n#endif\n#define COUNT 1024', SAFE),
    ],
)
def test_a_missing_header_may_decide_a_condition(scratch, head, expected):
    assert outcome(scratch, {"main.cu": head + PROGRAM}) == expected


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("['main.cu'], define_macros=list(sizes.items())", ERROR),
        ("['main.cu'], define_macros=helper.macros(sizes)", UNKNOWN),
        ("['main.cu'], extra_compile_args={'nvcc': helper.flags(sizes)}", UNKNOWN),
        ("helper.sources(), define_macros=[('COUNT', 1000)]", UNKNOWN),
        ("helper.sources()", SAFE),
        ("['main.cu']", SAFE),
    ],
)
def test_a_macro_that_a_build_may_give_is_not_taken_as_absent(scratch, arguments, expected):
    script = f"import helper\nsizes = dict(COUNT=1000)\nCUDAExtension('a', {arguments})\n"
    assert outcome(scratch, {"main.cu": DEFAULT + PROGRAM, "setup.py": script}) == expected
