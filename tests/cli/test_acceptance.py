"""An ignore comment or a baseline accepts the fault that was there, and nothing new."""

import json
from pathlib import Path

import pytest
from linting import write
from report.examples import FIXED, PROGRAM

WRITE, LAUNCH = "out[i] = 1.0f;", "fill<<<2, 512>>>(d_out);"
KERNEL, MAIN = PROGRAM.split("int main")
IGNORE = " // launchlint: ignore[*]"
LAUNCHER = KERNEL + "void run(float *d_out) { fill<<<2, 512>>>(d_out); }\n"
CALLER = "int main" + MAIN.replace(LAUNCH, "run(d_out);")
HELPER = "__device__ void put(float *p, int i) { p[i] = 0; }\n"
UNKNOWN = KERNEL + "float *pool();\nint main() {\n    fill<<<2, 512>>>(pool());\n}\n"
BASELINE = ("--baseline", "base.json")


def after(text, old, new):
    assert text.count(old) == 1
    return text.replace(old, f"{old}\n    {new}")


def host(*lines):
    return (
        "int main() {\n    float *d, h[8];\n    cudaMalloc(&d, 16);\n" + "\n".join(lines) + "\n}\n"
    )


def found(launchlint, *arguments):
    report = json.loads(launchlint("check", "--format", "json", "-j1", *arguments).out)
    return [(each["rule"], each["line"]) for each in report["findings"]]


SHARED = "__global__ void k() {\n    __shared__ int s[4];\n    s[threadIdx.x] = 1;\n}\n"
SHARED += "int main() { k<<<1, 8>>>(); }\n"
COPY = "void up(float *d, float *h) { cudaMemcpy(d, h, 32, cudaMemcpyHostToDevice); }\n"
WIDE = "__global__ void k() {}\nvoid run(int t) { k<<<1, t>>>(); }\n" + host("run(2048);")
CHANGES = {
    "write": (PROGRAM, WRITE, "out[i + 4096] = 2;", ("grid-overrun", 4)),
    "read": (PROGRAM, WRITE, "out[0] = out[2 * i];", ("grid-overrun", 4)),
    "same_launch_again": (PROGRAM, LAUNCH, LAUNCH, ("grid-overrun", 3)),
    "caller": (LAUNCHER + CALLER, "run(d_out);", "run(d_out + 1);", ("grid-overrun", 3)),
    "call_in_kernel": (
        HELPER + PROGRAM.replace(WRITE, "put(out, i);"),
        "put(out, i);",
        "put(out, -1);",
        ("grid-overrun", 1),
    ),
    "shared": (SHARED, "= 1;", "s[threadIdx.x + 9] = 2;", ("shared-overrun", 4)),
    "host_access": (host("d[0] = 1;"), "= 1;", "d[1] = 2;", ("device-pointer-on-host", 5)),
    "copy": (COPY + host("up(d, h);"), "up(d, h);", "up(d + 1, h);", ("size-mismatch", 1)),
    "limit": (WIDE, "run(2048);", "run(4096);", ("launch-limits", 2)),
}


@pytest.mark.parametrize("name", CHANGES)
def test_a_baseline_leaves_what_is_added(launchlint, name):
    program, anchor, added, expected = CHANGES[name]
    Path("fill.cu").write_text(program)
    assert launchlint("check", "-j1", "--write-baseline", "base.json").code == 0
    Path("fill.cu").write_text(after(program, anchor, added))
    assert len(found(launchlint)) == 1
    assert found(launchlint, *BASELINE) == [expected]
    Path("fill.cu").write_text("// moved\n\n" + program)
    assert found(launchlint, *BASELINE) == []


def test_a_comment_accepts_its_own_access_or_call(launchlint):
    Path("fill.cu").write_text(PROGRAM.replace(WRITE, f"{WRITE}{IGNORE}\n    out[i - 1] = 2;"))
    assert found(launchlint, "--report-unused-ignores") == [("grid-overrun", 4)]
    marked = LAUNCHER + CALLER.replace("run(d_out);", "run(d_out);" + IGNORE)
    Path("fill.cu").write_text(marked)
    assert found(launchlint, "--report-unused-ignores") == []
    Path("fill.cu").write_text(after(marked, IGNORE, "run(d_out + 1);"))
    assert found(launchlint) == [("grid-overrun", 3)]


def test_a_new_program_is_not_accepted_with_the_old_one(launchlint, project):
    program = '#include "../fill.cuh"\n' + CALLER
    write(project, {"fill.cu": "", "fill.cuh": LAUNCHER, "old/main.cu": program})
    launchlint("check", "--write-baseline", "base.json")
    write(project, {"new/main.cu": program})
    assert found(launchlint, "old/main.cu", *BASELINE) == []
    assert "new/main.cu:" in launchlint("check", *BASELINE).out
    assert "old/main.cu:" not in launchlint("check", *BASELINE).out


def test_version_1_accepts_every_access_until_its_file_is_written_again(launchlint, project):
    program = after(PROGRAM, WRITE, "out[i - 1] = 2;")
    write(project, {"fill.cu": program, "other/fill.cu": program})
    entry = {"rule": "grid-overrun", "kernel": "fill", "buffer": "d_out", "severity": "error"}
    old = [{**entry, "path": path, "code": "out[i]=1.0f;"} for path in ("fill.cu", "other/fill.cu")]
    document = {"format": "launchlint-baseline", "version": 1, "findings": old}
    Path("base.json").write_text(json.dumps(document))
    assert found(launchlint, *BASELINE) == []
    launchlint("check", "fill.cu", "--write-baseline", "base.json")
    document = json.loads(Path("base.json").read_text())
    assert (document["version"], len(document["findings"])) == (2, 3)
    assert document["findings"][-1] == old[1]
    assert found(launchlint, *BASELINE) == []


def test_a_sub_project_brings_its_baseline_and_its_ratchet(launchlint, project):
    write(project, {"fill.cu": UNKNOWN, "sub/a.cu": PROGRAM, "sub/b/b.cu": UNKNOWN})
    launchlint("check", "sub", "--write-baseline", "sub/base.json")
    write(project, {"sub/launchlint.toml": "baseline = 'base.json'\nfail-on-unknown = true"})
    assert found(launchlint) == found(launchlint, "fill.cu", "sub/a.cu") == []
    write(project, {"sub/c/c.cu": UNKNOWN})
    assert found(launchlint) == [("unknown-launch", 8)]


@pytest.mark.parametrize("name", ["text", "concise", "json", "sarif", "github", "gitlab"])
def test_every_format_names_an_unknown_launch(launchlint, name):
    Path("fill.cu").write_text(UNKNOWN)
    result = launchlint("check", "--fail-on-unknown", "--fail-on", "error", "--format", name)
    assert result.code == 1
    assert "the launch of `fill` is not proved safe" in result.out
    assert name != "github" or result.out.startswith("::warning file=fill.cu,line=8,")


def test_the_ratchet(launchlint, project):
    write(project, {"fill.cu": FIXED, "old/a.cu": UNKNOWN})
    assert launchlint("check", "--write-baseline", "base.json").code == 0
    write(project, {"launchlint.toml": "baseline = 'base.json'\nfail-on-unknown = true"})
    assert launchlint("check").code == 0
    Path("fill.cu").write_text("float *pool();\n" + after(FIXED, "float));", "d_out = pool();"))
    assert launchlint("check").code == 1
    assert launchlint("check", "--no-fail-on-unknown").code == 0
    assert launchlint("check", "--fail-on", "never").code == 0
    launchlint("check", "fill.cu", "--write-baseline", "base.json")
    assert launchlint("check").code == 0
