"""What a kernel includes from outside the project is neither copied nor quoted."""

import pytest
from linting import write
from verify import opencl_cases
from verify.scenarios import finding_of

from launchlint.verify import emit_reproducers, verify_findings
from launchlint.verify.includes import sealed_options, sealed_source
from launchlint.verify.plan import make_plan

OVERRUN = opencl_cases.CASES["write past the end"]


def including(directive, tmp_path, options=""):
    write(tmp_path, {"outside/private.h": "private_text value;\n", "project/.keep": ""})
    (tmp_path / "project/link.h").symlink_to(tmp_path / "outside/private.h")
    source = f"{directive}\n{OVERRUN.source}"
    example = OVERRUN._replace(source=source, launch={**OVERRUN.launch, "options": options})
    return finding_of(example, "opencl", tmp_path / "project")


@pytest.mark.parametrize("name", ["../outside/private.h", "link.h", "private.h"])
def test_an_outside_header_is_copied_only_from_a_named_folder(tmp_path, name):
    finding, remarks = including(f'#include "{name}"', tmp_path, "-I ../outside"), []
    emit_reproducers([finding], tmp_path / "out", remark=remarks.append)
    (kernel,) = tmp_path.glob("out/*/kernel.cl")
    assert "private_text" not in kernel.read_text()
    assert ["private.h is outside the project" in remark for remark in remarks] == [True]
    assert "private_text" in make_plan(finding, [str(tmp_path / "outside")], ()).source


def test_the_device_does_not_read_it_either(pocl, tmp_path):
    directive = f'#define NAME "{tmp_path}/outside/private.h"\n#include NAME'
    (found,) = verify_findings([including(directive, tmp_path)], device=pocl, timeout=120)
    assert found.verification.detail.endswith("missing or outside the project: include NAME")


@pytest.mark.parametrize(
    "directive",
    [
        '/* */ # /* \n */ include "/a"',
        '#\\\ninc\\\nlude "/a"',
        "%:include_next </a>",
        '??=import "/a"',
        '#embed "/a"',
        "#include <cub/../../a>",
    ],
)
def test_every_spelling_is_sealed(directive):
    assert "#error missing or outside" in sealed_source(directive, "cuda")


def test_toolkit_headers_and_other_text_stay():
    source = "#include <cuda/std/limits>\n#define NAME(included) #included\n"
    assert sealed_source(source, "cuda") == source
    assert sealed_options("-DA=1 -include/a @/a -w").split() == ["-DA=1", "-w"]
