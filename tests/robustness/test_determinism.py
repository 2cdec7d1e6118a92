"""The output is the same, byte for byte, for any job count, hash seed and state of the cache."""

import os
import shutil

from linting import ROOT, check, launchlint, write


def test_output_does_not_depend_on_how_the_run_went(tmp_path):
    tree, cache = tmp_path / "tree", tmp_path / "cache"
    folders = sorted(path for path in (ROOT / "fixtures").glob("*-*/*") if path.is_dir())
    for folder in folders[:: len(folders) // 16]:
        shutil.copytree(folder, tree / folder.parent.name / folder.name)

    def output(jobs, *arguments):
        env = {**os.environ, "PYTHONHASHSEED": str(jobs), "LAUNCHLINT_CACHE_DIR": str(cache)}
        options = "--notes", "--format=json", f"--jobs={jobs}", *arguments
        run = launchlint(tree, "check", *options, env=env)
        return run.returncode, run.stdout, run.stderr

    expected = output(1, "--no-cache")
    assert expected[0] == 1
    assert output(3) == expected
    assert output(2) == expected
    for entry in sorted(cache.glob("*/*"))[::3]:
        entry.unlink()
    assert output(4) == expected


def test_an_edited_config_is_seen_through_the_cache(tmp_path):
    source = """__global__ void fill(int *p) { p[threadIdx.x] = 1; }
    int main() { int *p; cudaMalloc(&p, COUNT * 4); fill<<<1, 512>>>(p); }"""
    configs = {
        'defines = ["COUNT=512"]': [],
        'defines = ["COUNT=511"]': ["grid-overrun"],
        'defines = ["COUNT=511"]\nignore = ["grid-overrun"]': [],
        'defines = ["COUNT=512"]\nlimits.threads = 256': ["launch-limits"],
    }
    for config, rules in configs.items():
        write(tmp_path, {"main.cu": source, "launchlint.toml": config})
        assert [found["rule"] for found in check(tmp_path)["findings"]] == rules
