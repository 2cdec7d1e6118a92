"""Which Python files are analysed when only a kernel's file is checked."""

import pytest

from launchlint.config.options import RunOptions
from launchlint.project.discovery import discover
from launchlint.project.scripts import Scripts
from launchlint.source.files import Files

NAMESAKES = ("examples/add/main.cu", "examples/scale/main.cu")


@pytest.mark.parametrize(
    ("script", "path", "others", "loads"),
    [
        ("far/away.py", "'main.cu'", (), True),
        ("examples/add/run.py", "'main.cu'", NAMESAKES, True),
        ("examples/add/python/run.py", "up / 'main.cu'", NAMESAKES, True),
        ("run.py", "'examples/add/main.cu'", NAMESAKES, True),
        ("tools/run.py", "root / 'examples' / 'add' / 'main.cu'", NAMESAKES, True),
        ("examples/scale/run.py", "'main.cu'", NAMESAKES, False),
        ("tests/test_run.py", "'main.cu'", NAMESAKES, False),
        ("run.py", "'examples/scale/main.cu'", NAMESAKES, False),
        ("run.py", "'domain.cu', 'main.cuh'", (), False),
    ],
)
def test_a_script_loads_the_file_that_it_means(scratch, script, path, others, loads):
    scratch.write(dict.fromkeys((NAMESAKES[0], *others), ""))
    scratch.write({script: f"import cupy\ncupy.RawModule(code=open({path}).read())"})
    (tree,) = discover([scratch.path(NAMESAKES[0])], RunOptions())
    assert Scripts(tree, Files().text).units == [scratch.path(script)] * loads
