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


def part(origin):
    region = f"cl_buffer_region r = {{{origin}, 64}};"
    return f"{region} out = clCreateSubBuffer(out, 0, CL_BUFFER_CREATE_TYPE_REGION, &r, NULL);"


CASES = {
    "write-only-written": ("safe", FILL, made("CL_MEM_WRITE_ONLY")),
    "write-only-read": (FORBIDDEN, ADD, made("CL_MEM_WRITE_ONLY")),
    "part-of-read-only": (FORBIDDEN, FILL, made("CL_MEM_READ_ONLY") + part(128)),
    "flags-not-known": ("unknown", FILL, made("argc > 1 ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE")),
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
