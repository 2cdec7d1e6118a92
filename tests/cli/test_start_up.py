"""A run loads only what its input needs."""

import subprocess
import sys

from linting import write

PROGRAM = """__global__ void fill(int *p) { p[threadIdx.x] = 1; }
int main() { int *p; cudaMalloc(&p, 32); fill<<<1, 8>>>(p); }
"""
SCRIPT = """import sys
from launchlint.cli import run
assert run(["check", "--jobs=1", "--cache-dir=.cache", "-o.report"]) == 0
print(*sys.modules)
"""
FOR_OTHER_INPUTS = {
    *("charset_normalizer", "pathspec", "rich", "tree_sitter", "pygls", "tomllib", "z3"),
    *("launchlint.frontend.python", "launchlint.models.python", "launchlint.models.opencl.lookup"),
    *("launchlint.project.builds.cmake", "launchlint.repairs", "launchlint.verify"),
}
FOR_NEW_CODE = {"launchlint.frontend.unit", "launchlint.engine", "launchlint.api", "ctypes"}


def loaded(folder):
    command = [sys.executable, "-c", SCRIPT]
    return set(subprocess.check_output(command, cwd=folder, text=True).split())


def test_a_plain_program_and_then_a_cached_one(tmp_path):
    write(tmp_path, {"main.cu": PROGRAM})
    assert loaded(tmp_path) & (FOR_OTHER_INPUTS | FOR_NEW_CODE) == FOR_NEW_CODE
    assert loaded(tmp_path) & (FOR_OTHER_INPUTS | FOR_NEW_CODE) == set()
