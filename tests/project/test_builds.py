"""The flags that a Makefile, a CMakeLists.txt or a setup.py gives a source."""

import json
import subprocess
import sys

import pytest

from launchlint.config.options import Options
from launchlint.project.flags import UNKNOWN, Word, command_of, read_flags

RULE = "\nmain: main.cu\n\tnvcc $(FLAGS) -o $@ $<\n"
TARGET = "\nadd_executable(app main.cu)\n"
EXTENSION = "\nsetup(ext_modules=[CUDAExtension('app', ['main.cu'], define_macros=macros)])\n"
OPEN = f"N={UNKNOWN}"


def each(**cases):
    return pytest.mark.parametrize(("text", "expected"), cases.values(), ids=cases)


def ways(scratch, files, source="main.cu", **how):
    scratch.write({source: "int a[] = {N, M, __CUDA_ARCH__};", **files})
    return scratch.layout(**how).ways(scratch.path(source)).found


def defines(*arguments, **how):
    """For each way to build it, the usual one first."""
    return [" ".join(way.command.defines) for way in ways(*arguments, **how)]


@each(
    appended=("FLAGS = -DN=1 # -DM=0\nFLAGS += \\\n  -D M=2" + RULE, ["N=1 M=2"]),
    deferred=("FLAGS = -DN=$(SIZE)\nSIZE = 3" + RULE, ["N=3"]),
    immediate=("SIZE := 1\nFLAGS := -DN=${SIZE}\nSIZE := 3" + RULE, ["N=1"]),
    default=("SIZE ?= 4\nSIZE ?= 5\nFLAGS=-DN=$(SIZE)" + RULE, ["N=4"]),
    default_by_ifndef=("ifndef SIZE\nSIZE = 4\nendif\nFLAGS=-DN=$(SIZE)" + RULE, ["N=4"]),
    functions=("FLAGS = $(addprefix -D,$(patsubst %.x,%=1,N.x M.x))" + RULE, ["N=1 M=1"]),
    decided=(
        "T = b\nifeq ($(T),a)\n\tFLAGS = -DN\nelse ifeq '$(T)' 'b'\n\tFLAGS = -DM\nendif" + RULE,
        ["M"],
    ),
    open_condition=("ifdef BIG\nFLAGS = -DN=9\nelse\nFLAGS = -DN=1\nendif" + RULE, ["N=1", "N=9"]),
    refused=("ifdef BIG\n$(error no)\nendif\nFLAGS = -DN=1" + RULE, ["N=1"]),
    platform=("ifeq ($(shell uname -s),Darwin)\nFLAGS = -DN\nendif" + RULE, [""]),
    shell=("FLAGS = -DN=$(shell touch ran)" + RULE, [OPEN]),
    backquotes=("FLAGS = -DN=`touch ran`" + RULE, [OPEN]),
    environment=("FLAGS = $(EXTRA) -DN=$(SIZE)" + RULE, [OPEN]),
    unused=("OTHER = -DN=1\nFLAGS = -DM\nother: other.cu\n\tnvcc $(OTHER) $<" + RULE, ["M"]),
    pattern=(
        "all: $(patsubst %.cu,%.o,$(wildcard *.cu))\n%.o: %.cu\n\t@$(NVCC) -DN=1 -c $<",
        ["N=1"],
    ),
    suffix=("app: main.o\n.cu.o:\n\tnvcc -DN=1 -c $<", ["N=1"]),
    static_pattern=("main.o: %.o: %.cu ; nvcc -DN=1 -c $<", ["N=1"]),
    no_goal=("%: %.cu\n\tnvcc -DN=1 $<", ["N=1"]),
    specific=("FLAGS = -DM\nall: main\nbig: FLAGS += -DN=9\nbig: all" + RULE, ["M", "M N=9"]),
    template=(
        "define T\n$(1): main.cu\n\tnvcc -DN=$(1) $$<\nendef\n"
        "$(foreach n,1 2,$(eval $(call T,$(n))))",
        ["N=1", "N=2"],
    ),
    recursive_variable=("FLAGS = -DN=1 $(FLAGS)" + RULE, ["N=1"]),
    not_a_makefile=("ifeq (\n$(((\n\t:::\nelse\nelse\nendif\nendif\n= =\ndefine", [""]),
)
def test_makefile(scratch, text, expected):
    assert defines(scratch, {"Makefile": text}) == expected
    assert not (scratch.root / "ran").exists()


def test_makefiles_include_and_call_each_other(scratch):
    files = {
        "Makefile": "export SIZE = 7\nall:\n\t$(MAKE) -C app MORE=-DM",
        "common.mk": "\nFLAGS = -DN=$(SIZE) $(MORE)",
        "app/Makefile": "MORE = -DOTHER\ninclude ../common.mk" + RULE,
    }
    (way,) = ways(scratch, files, "app/main.cu")
    assert way.command.defines == ("N=7", "M")
    assert way.command.origins == (("N", "common.mk:2"), ("M", "Makefile:3"))


def test_makes_own_rule_for_c(scratch):
    assert defines(scratch, {"Makefile": "CFLAGS = -DN=1\napp: main.o"}, "main.c") == ["N=1"]


@each(
    folder=("add_definitions(-DN=1)\nADD_COMPILE_DEFINITIONS(M)" + TARGET, ["M N=1"]),
    cache=(
        'set(S 4 CACHE STRING "")' + TARGET + "target_compile_definitions(app PUBLIC N=${S})",
        ["N=4"],
    ),
    flags=(
        'set(CMAKE_CUDA_FLAGS "${CMAKE_CUDA_FLAGS} -DN=1")\nset(CMAKE_CXX_FLAGS -DM)' + TARGET,
        ["N=1"],
    ),
    option=(
        'option(BIG "" ON)\nif(BIG AND NOT WIN32)\nadd_definitions(-DN)\nelse()\n'
        "add_definitions(-DM)\nendif()" + TARGET,
        ["N"],
    ),
    open_condition=("if(BIG)\nadd_definitions(-DN=9)\nendif()" + TARGET, ["", "N=9"]),
    default=("if(NOT DEFINED S)\nset(S 2)\nendif()\nadd_definitions(-DN=${S})" + TARGET, ["N=2"]),
    gpu_switch=(
        'option(USE_CUDA "" OFF)\nif(USE_CUDA)\nadd_definitions(-DN)' + TARGET + "endif()",
        ["N"],
    ),
    generator=(
        TARGET + "target_compile_options(app PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-DN> "
        "$<$<COMPILE_LANGUAGE:CXX>:-DM>)",
        ["N"],
    ),
    configuration=(
        TARGET + "target_compile_definitions(app PRIVATE $<$<CONFIG:Debug>:N>)",
        ["", "N"],
    ),
    linked=(
        "add_library(a a.cu)\ntarget_compile_definitions(a PUBLIC N PRIVATE M)"
        + TARGET
        + "target_link_libraries(app a)",
        ["N"],
    ),
    function=(
        "function(make n)\nadd_executable(a${n} ${ARGN})\n"
        "target_compile_definitions(a${n} PRIVATE N=${n})\nendfunction()\n"
        "file(GLOB S *.cu)\nforeach(n 1 2)\nmake(${n} ${S})\nendforeach()",
        ["N=1", "N=2"],
    ),
    source=(
        TARGET + "set_source_files_properties(main.cu PROPERTIES COMPILE_DEFINITIONS N=3)",
        ["N=3"],
    ),
    text=('set(V 1)\nadd_compile_definitions(N="v${V}")' + TARGET, ['N="v1"']),
    process=(
        "set(S 1)\nexecute_process(COMMAND touch ran OUTPUT_VARIABLE S)\n"
        "add_definitions(-DN=${S})" + TARGET,
        [OPEN],
    ),
    not_cmake=('if(\n((( ${ endif() foreach() "', [""]),
)
def test_cmake(scratch, text, expected):
    assert defines(scratch, {"CMakeLists.txt": text}) == expected


def test_cmake_folders_inherit(scratch):
    top = "set(CMAKE_CUDA_ARCHITECTURES 75 90-real)\nset(CMAKE_CUDA_STANDARD 20)\n"
    top += "include_directories(inc)\nadd_subdirectory(other)\nadd_subdirectory(app)"
    files = {"CMakeLists.txt": top, "app/CMakeLists.txt": TARGET}
    (way,) = ways(scratch, {**files, "other/CMakeLists.txt": "add_definitions(-DN)"}, "app/main.cu")
    assert way.command[:2] == ((scratch.path("inc"),), ())
    assert (way.command.standard, way.command.architectures) == ("gnu++20", (750, 900))


@each(
    macros=("macros = [('N', 2 * 4)]\nmacros += [('M', None)]" + EXTENSION, ["N=8 M"]),
    default=("import os\nmacros = [('N', os.getenv('N', '4'))]" + EXTENSION, ["N=4"]),
    environment=("import os\nmacros = [('N', os.environ['N'])]" + EXTENSION, [OPEN]),
    call=("macros = [('N', open('ran', 'w').write('x'))]" + EXTENSION, [OPEN]),
    open_condition=(
        "import os\nmacros = []\nif os.getenv('BIG'):\n macros.append(('N', '9'))" + EXTENSION,
        ["", "N=9"],
    ),
    function=(
        "from pathlib import Path\ndef make(n=3):\n"
        " found = [str(p) for p in Path(__file__).parent.glob('*.cu')]\n"
        " return CUDAExtension('a', sources=found, extra_compile_args={'cxx':"
        " ['-DM'], 'nvcc': [f'-DN={n}']})\n"
        ""
        "make()",
        ["N=3"],
    ),
    formatted=(
        "CUDAExtension('a', ['main.cu'], extra_compile_args=['-DN=%d' % 1, '-DM={}'.format(2)])",
        ["N=1 M=2"],
    ),
    python_2=("print 'x'", [""]),
)
def test_setup_script(scratch, monkeypatch, text, expected):
    monkeypatch.chdir(scratch.root)
    assert defines(scratch, {"setup.py": text}) == expected
    assert not (scratch.root / "ran").exists()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Makefile", "A := -DN\n" + "A := $(A) $(A)\n" * 60),
        ("Makefile", "FLAGS = -DN\ninclude Makefile"),
        ("CMakeLists.txt", "set(A -DN)\n" + "set(A ${A}${A})\n" * 60),
        ("CMakeLists.txt", "function(f)\nf(-DN)\nendfunction()\nf()"),
        ("setup.py", "a = ['-DN']\n" + "a = a + a\n" * 60),
        ("setup.py", "a = ['-DN']\n" + "a.extend(a)\n" * 60),
    ],
    ids=range(6),
)
def test_an_endless_build_leaves_its_macros_undecided(scratch, name, text):
    layout = scratch.write({name: text, "main.cu": ""}).layout()
    assert "N" in layout.ways(scratch.path("main.cu")).undecided


def test_options_and_the_database_win(scratch):
    files = {"Makefile": "FLAGS = -DN=1 -DM=1" + RULE}
    assert defines(scratch, files, options=Options(defines=("N=2",))) == ["M=1"]
    entry = {"directory": ".", "file": "main.cu", "command": "nvcc -DN=3 main.cu"}
    assert defines(scratch, {"compile_commands.json": json.dumps([entry])}) == ["N=3"]


@each(
    dotted_list=("-DA=2.1,B=4", {"defines": ("A=2.1", "B=4")}),
    escaped_comma=(r"-DSHAPE=32\,8", {"defines": ("SHAPE=32,8",)}),
    library=("-std=c++20 -stdlib=libc++", {"standard": "c++20"}),
    pairs=("-gencode arch=compute_70,code=sm_80 -arch=sm_90a", {"architectures": (700, 900)}),
    native=("-arch=sm_90 -arch=native", {"architectures": ()}),
)
def test_flags_of_nvcc(text, expected):
    command = command_of(read_flags(map(Word, text.split()), "/", True, str))
    assert {name: getattr(command, name) for name in expected} == expected


def test_a_project_without_a_build_loads_no_grammar(scratch):
    scratch.write({"main.cu": ""})
    script = "import sys; from launchlint.run.check import *\n"
    script += "check(['.'], Options(), RunOptions(use_cache=False))\n"
    script += "sys.exit('tree_sitter' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], cwd=scratch.root).returncode == 0
