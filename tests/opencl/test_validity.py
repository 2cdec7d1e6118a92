"""Enqueues whose accesses are in bounds, but whose objects may not be used as they are."""

import pytest
from engine.outcomes import outcome
from linting import check_programs
from opencl.hosts import FILL, c_host, enqueue

ADD = FILL.replace("] = 1", "] += 1")
MAP = "void *p = clEnqueueMapBuffer(queue, out, CL_TRUE, CL_MAP_WRITE, 0, 256, 0, 0, 0, 0);"
FORBIDDEN = "warning invalid-buffer"


def made(flags, host="NULL", context="context"):
    return f"out = clCreateBuffer({context}, {flags}, 256, {host}, NULL);"


def part(origin, flags=0):
    region = f"cl_buffer_region r = {{{origin}, 64}};"
    return f"{region} out = clCreateSubBuffer(out, {flags}, CL_BUFFER_CREATE_TYPE_REGION, &r, 0);"


def filled(size):
    return f"long zero = 0; clEnqueueFillBuffer(queue, out, &zero, 8, 0, {size}, 0, 0, 0);"


def sized_by(type, query):
    ask = f"{type} n; clGetDeviceInfo(device, CL_DEVICE_{query}, sizeof n, &n, NULL);"
    return ask + "out = clCreateBuffer(context, 0, 64 * n, NULL, NULL);"


def kernel(body):
    return f"__kernel void run(__global int *out) {{ {body}; }}"


LOOKUP = kernel("int x = out[out[0]]")
CONSTANT = kernel("int x = out[0]").replace("__global", "__constant")
UPLOAD = "int h[64] = {0}; clEnqueueWriteBuffer(queue, out, CL_TRUE, 0, 256, h, 0, 0, 0);"
HALVES = "0, (__global half *)out + "
CASES = {
    "write-only-written": ("safe", FILL, made("CL_MEM_WRITE_ONLY")),
    "write-only-read": (FORBIDDEN, ADD, made("CL_MEM_WRITE_ONLY")),
    "part-of-read-only": (FORBIDDEN, FILL, made("CL_MEM_READ_ONLY") + part(128)),
    "flags-not-known": ("unknown", FILL, made("argc > 1 ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE")),
    "flags-exclude-each-other": ("unknown", FILL, made("CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY")),
    "part-allows-more": ("unknown", FILL, made("CL_MEM_READ_ONLY") + part(0, "CL_MEM_WRITE_ONLY")),
    "part-allows-less": ("safe", FILL, part(0, "CL_MEM_WRITE_ONLY")),
    "part-of-a-part": ("unknown", FILL, "{" + part(0) + "}" + part(0)),
    "upload-arrives": ("safe", LOOKUP, UPLOAD),
    "upload-forbidden": ("unknown", LOOKUP, made("CL_MEM_HOST_READ_ONLY") + UPLOAD),
    "fill-of-whole-patterns": ("safe", LOOKUP, filled(256)),
    "fill-of-a-broken-pattern": ("unknown", LOOKUP, filled(252)),
    "answer-fits": ("safe", FILL, sized_by("size_t", "MAX_WORK_GROUP_SIZE")),
    "narrow-answer-fits": ("safe", FILL, sized_by("cl_uint", "MAX_COMPUTE_UNITS")),
    "answer-does-not-fit": ("unknown", FILL, sized_by("cl_uint", "MAX_WORK_GROUP_SIZE")),
    "constant-fits": ("safe", CONSTANT, "out = clCreateBuffer(context, 0, 65536, 0, 0);"),
    "constant-too-large": ("unknown", CONSTANT, "out = clCreateBuffer(context, 0, 65540, 0, 0);"),
    "halves-aligned": ("safe", kernel(f"vloada_half4({HALVES}4)"), ""),
    "halves-anywhere": ("safe", kernel(f"vload_half4({HALVES}2)"), ""),
    "halves-misaligned": ("error misaligned-access", kernel(f"vloada_half4({HALVES}2)"), ""),
    "part-aligned": ("safe", FILL, part(128)),
    "part-not-aligned": ("unknown", FILL, part(4)),
    "still-mapped": ("unknown", FILL, MAP),
    "unmapped": ("safe", FILL, MAP + "clEnqueueUnmapMemObject(queue, out, p, 0, 0, 0);"),
    "host-memory-freed": (
        "unknown",
        FILL,
        "void *h = malloc(256);" + made("CL_MEM_USE_HOST_PTR", "h") + "free(h);",
    ),
    "host-pointer-without-flag": ("unknown", FILL, "int h[64];" + made("0", "h")),
    "other-context": (
        "unknown",
        FILL,
        made("0", context="clCreateContext(0, 1, &device, 0, 0, 0)"),
    ),
    "kernel-released": ("unknown", FILL, "clReleaseKernel(kernel);"),
    "kernel-retained": ("safe", FILL, "clRetainKernel(kernel); clReleaseKernel(kernel);"),
}


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    launch = "clSetKernelArg(kernel, 0, sizeof out, &out);" + enqueue((16,))
    programs = {
        name: c_host(kernel, launch=f"{before}\n{launch}")
        for name, (_, kernel, before) in CASES.items()
    }
    return check_programs(tmp_path_factory.mktemp("validity"), programs, "--jobs", "1")


@pytest.mark.parametrize("name", CASES)
def test_outcome(reports, name):
    assert outcome(reports[name]) == CASES[name][0]
