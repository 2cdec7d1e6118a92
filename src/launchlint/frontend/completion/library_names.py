"""Which stand-in header declares a name. Asked only when a name is not declared."""

from __future__ import annotations

import os
from functools import cache
from typing import Literal, NamedTuple

from launchlint.frontend.clang import kinds
from launchlint.frontend.clang.inputs import STAND_INS
from launchlint.frontend.clang.libclang import Cursor, api
from launchlint.frontend.clang.parsing import DECLARATIONS_ONLY, Parse
from launchlint.frontend.clang.request import ParseRequest

# The headers that people include, most usual first, since a name goes to the first that brings it.
_C = """stddef.h stdint.h stdbool.h stdio.h stdlib.h string.h math.h assert.h time.h limits.h
    float.h ctype.h errno.h stdarg.h inttypes.h unistd.h fcntl.h getopt.h sys/types.h sys/time.h
    sys/stat.h pthread.h omp.h CL/cl.h cuda_runtime.h cuda.h cublas_v2.h curand.h cufft.h
    cusparse.h cuComplex.h mpi.h starpu.h"""
_CXX = """utility type_traits limits cstddef cstdint cstdio cstdlib cstring cmath ctime string
    vector array iostream fstream sstream iomanip algorithm numeric iterator memory functional map
    set unordered_map unordered_set list deque queue stack tuple optional chrono random complex
    stdexcept thread mutex atomic span CL/opencl.hpp thrust/device_vector.h thrust/host_vector.h
    thrust/device_ptr.h thrust/execution_policy.h thrust/sort.h thrust/reduce.h torch/extension.h
    ATen/cuda/CUDAContext.h c10/cuda/CUDAGuard.h"""
_CUDA = "cuda_fp16.h cuda_bf16.h curand_kernel.h cooperative_groups.h cub/cub.cuh mma.h"
_HEADERS = {"c": _C, "c++": f"{_C} {_CXX}", "cuda": f"{_C} {_CXX} {_CUDA}"}
_USING_DECLARATION, _MACRO_DEFINITION = 35, 501

Shape = Literal["function", "type", "value"]


class LibraryName(NamedTuple):
    header: str
    shape: Shape


@cache
def library_names(language: str) -> dict[str, LibraryName]:
    """By qualified name."""
    headers = _HEADERS[language].split()
    path = os.path.join(STAND_INS, "launchlint_names.cpp")
    text = "".join(f"#include <{header}>\n" for header in headers)
    request = ParseRequest(path, "c" if language == "c" else "c++" if language == "c++" else "cuda")
    parse = Parse(request, {path: text.encode()}, options=DECLARATIONS_ONLY)
    bringing = {
        file: headers[line - 1] for file, line in parse.included_from_line().items() if line
    }
    found: dict[str, LibraryName] = {}
    pending = [("", cursor) for cursor in parse.root.children]
    for scope, cursor in pending:
        name = cursor.spelling
        if cursor.kind in (kinds.NAMESPACE, kinds.LINKAGE, kinds.ENUM):
            named = cursor.kind == kinds.NAMESPACE and not api.Cursor_isInlineNamespace(cursor)
            pending += [(f"{scope}{name}::" if named else scope, each) for each in cursor.children]
        if scope + name in found or not name.isidentifier() or name.startswith("__ll"):
            continue
        file = parse.written(cursor.location).file
        if file is not None and file.path in bringing and (shape := _shape(cursor)):
            own = file.path[len(STAND_INS) + 1 :].replace(os.sep, "/")
            public = own in headers
            found[scope + name] = LibraryName(own if public else bringing[file.path], shape)
    parse.close()
    return found


def _shape(cursor: Cursor) -> Shape | None:
    if cursor.kind in (kinds.FUNCTION, kinds.FUNCTION_TEMPLATE):
        return "function"
    if cursor.kind in (kinds.VARIABLE, kinds.ENUMERATOR, _MACRO_DEFINITION):
        return "value"
    if cursor.kind in (kinds.NAMESPACE, kinds.LINKAGE) or cursor.kind > _MACRO_DEFINITION:
        return None
    if cursor.kind in kinds.RECORDS | kinds.TEMPLATES and not api.isCursorDefinition(cursor):
        return None
    return "function" if cursor.kind == _USING_DECLARATION else "type"
