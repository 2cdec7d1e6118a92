"""The programs that are damaged, by kind. Each is a dict of files."""

import json
import re
from functools import cache

from engine import test_hip
from linting import ROOT, files_in
from pasted import test_completion
from project import test_builds, test_variants
from python import test_extensions, test_language, test_libraries, test_whole_runs
from robustness.test_snippets import SNIPPETS

from launchlint.source.paths import kind_of

BUILD_FILE = re.compile(r"Makefile|CMakeLists\.txt|setup\.py|compile_commands\.json|\.mk$|\.cmake$")
_MAKE = """include common.mk
SOURCES := $(wildcard *.cu)
OBJECTS = $(SOURCES:.cu=.o)
ifeq ($(DEBUG),1)
  FLAGS += -G -DN=$(firstword 1000 8)
else ifneq ($(strip $(ARCHS)),)
  FLAGS += $(foreach a,$(ARCHS),-gencode arch=compute_$(a),code=sm_$(a)) -DN=1024
endif
.PHONY: all
all: app
app: $(OBJECTS) | build
\t$(NVCC) $^ -o $@
%.o: %.cu
\tcd . && $(NVCC) $(filter-out -g,$(FLAGS)) $(if $(FAST),-O3,-O0) -c $< -o "$@"
"""
_COMMON = "NVCC ?= $(shell which nvcc)\nARCHS = 70 90\nFLAGS := -I$(dir $(abspath main.cu)) -g\n"
_CMAKE = """cmake_minimum_required(VERSION 3.20)
project(app LANGUAGES CXX CUDA)
include(${CMAKE_CURRENT_SOURCE_DIR}/sizes.cmake)
set(CMAKE_CUDA_ARCHITECTURES 75 90-real)
file(GLOB_RECURSE SOURCES CONFIGURE_DEPENDS "*.cu")
foreach(source IN LISTS SOURCES)
  get_filename_component(name ${source} NAME_WE)
  string(TOUPPER "${name}" upper)
  add_executable(${name} ${source})
  if(CMAKE_VERSION VERSION_LESS 3.24 OR (name MATCHES "^m" AND NOT upper STREQUAL "X"))
    sized(${name} 4)
  endif()
  set_target_properties(${name} PROPERTIES CUDA_STANDARD 17)
endforeach()
"""
_SIZES = """macro(sized target blocks)
  math(EXPR count "${blocks} * 256")
  list(APPEND macros N=${count} M)
  list(REMOVE_ITEM macros M)
  string(REPLACE "X" "Y" macros "${macros}")
  target_compile_definitions(${target} PRIVATE $<$<BOOL:${count}>:${macros}>)
endmacro()
"""
_SETUP = """import glob, os
from setuptools import setup
from torch.utils.cpp_extension import CUDAExtension
here = os.path.dirname(os.path.abspath(__file__))
sizes = {"N": 4 * 256, "M": int(os.environ.get("M", "2"))}
flags = [f"-D{name}={size}" for name, size in sizes.items() if size > 1]
try:
    flags += "-O3 -arch=sm_90".split()[1:]
except KeyError:
    pass
sources = sorted(glob.glob(os.path.join(here, "*.cu")))
setup(ext_modules=[CUDAExtension("app", sources, extra_compile_args={"nvcc": flags})])
"""
_DATABASE = [
    {"directory": ".", "file": "main.cu", "command": "nvcc -DN=1000 -I. -arch=sm_80 -c main.cu"},
    {"directory": ".", "file": "main.cu", "arguments": ["nvcc", "-D", "N=1024", "main.cu"]},
]


@cache
def seeds(*more_folders):
    whole = [files for top in (ROOT / "fixtures", *more_folders) for files in _programs_in(top)]
    in_python = [files for files in whole if any(name.endswith(".py") for name in files)]
    in_hip = [files for files in whole if any("hipMalloc" in text for text in files.values())]
    whole = [files for files in whole if files not in in_python + in_hip]
    return {
        "whole": whole,
        "fragment": _fragments() + [_without_includes(files) for files in whole[::4]],
        "build": _builds(),
        "hip": in_hip + _of(test_hip.CASES) + _ported(whole[::8]),
        "python": in_python + _python(),
    }


def _programs_in(top):
    folders = {path.parent for path in top.rglob("*") if _is_code(path.name)}
    for folder in sorted(folder for folder in folders if folder.parent not in folders):
        files = files_in(folder).items()
        yield {name: text for name, text in files if _is_code(name) or BUILD_FILE.search(name)}


def _is_code(name):
    return kind_of(name) or name.endswith(".py")


def _of(cases):
    return [files for _, files in cases.values()]


def _fragments():
    rows = (*test_completion.PROGRAMS.values(), *SNIPPETS.values())
    texts = (*(text for text, *_ in rows), *test_completion.UNDECIDED.values())
    return [{"a.cu": text.replace("GUARD ", "")} for text in texts]


def _without_includes(files):
    """As a question shows it: no includes, and the body of `main` by itself."""
    left_out = re.compile(r"^#include.*\n|^int main\(.*\)\s*\{|^\}\s*\Z", re.MULTILINE)
    return {name: left_out.sub("", text) for name, text in files.items()}


def _builds():
    tests = {
        "Makefile": test_builds.test_makefile,
        "CMakeLists.txt": test_builds.test_cmake,
        "setup.py": test_builds.test_setup_script,
    }
    short = [{name: text} for name, test in tests.items() for text, _ in test.pytestmark[0].args[1]]
    long = [
        {"Makefile": _MAKE, "common.mk": _COMMON},
        {"CMakeLists.txt": _CMAKE, "sizes.cmake": _SIZES},
        {"setup.py": _SETUP},
    ]
    builds = short + long * (len(short) // len(long))
    builds += [{"compile_commands.json": json.dumps(_DATABASE)}] * 4
    source = "#ifndef N\n#define N 1024\n#endif" + test_variants.PROGRAM.replace("COUNT", "N")
    return [{**files, "main.cu": source} for files in builds]


def _ported(programs):
    """HIP's runtime is CUDA's under other names."""
    texts = [files["main.cu"] for files in programs if list(files) == ["main.cu"]]
    head = "#include <hip/hip_runtime.h>\n"
    texts = [re.sub(r"#include <cuda.*\n", "", text) for text in texts]
    return [{"main.hip": head + re.sub(r"\bcuda(?=[A-Z])", "hip", text)} for text in texts]


def _python():
    tables = (test_extensions.CASES, test_language.CASES, test_libraries.CASES)
    return [files for cases in tables for files in _of(cases)] + [
        *test_whole_runs.PROGRAMS.values()
    ]
