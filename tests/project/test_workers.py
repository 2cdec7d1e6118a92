import os
import signal
import sys
import time
from contextlib import closing

import pytest
from project.scratch import CALLER, KERNEL, LAUNCHER

from launchlint.frontend import unit as frontend
from launchlint.linking.symbols import plain_name
from launchlint.processes import child, serving
from launchlint.processes.pool import Failure, Pool, Task
from launchlint.processes.serving import Limits
from launchlint.run import scheduler
from launchlint.run.outcomes import Analyse

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
PARSER_CRASH = "cannot be parsed: the process crashed (SIGSEGV); it may be nested too deeply"


def depth(count):
    return count and 1 + depth(count - 1)


def handle(message, announce):
    if message == "hoard":
        return len(bytes(1) * 3 * serving.MEMORY_BYTES)
    if message == "sleep":
        time.sleep(600)
    print("noise")
    return os.getpid() if message == "pid" else depth(message)


def results(messages, size=1):
    pool = Pool(handle, size, Limits())
    try:
        return [answer for _, answer in sorted(pool.run([Task(m, 60) for m in messages]))]
    finally:
        pool.close()


def test_workers_are_reused_deep_and_quiet(capfd):
    first, deep, last = results(["pid", 20_000, "pid"])
    assert (deep, last) == (20_000, first)
    assert capfd.readouterr() == ("", "")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_the_memory_limit_costs_one_task():
    assert results([1, "hoard", 2]) == [1, Failure("it needed more than 1024 MiB of memory"), 2]


def test_closing_early_leaves_no_children():
    pool = Pool(handle, 2, Limits())
    _, pid = next(pool.run([Task("pid", 60), Task("sleep", 60)]))
    busy = [worker.process.pid for worker in pool._workers]
    pool.close()
    assert pid in busy
    for each in busy:
        with pytest.raises(ProcessLookupError):
            os.kill(each, 0)


LOADED = []


def load():
    LOADED.append(os.getpid())


def loaders(message, announce):
    return LOADED


@pytest.mark.parametrize("meanwhile", [False, True])
def test_what_is_shared_is_loaded_once_and_inherited(meanwhile):
    LOADED.clear()
    with closing(Pool(loaders, 2, Limits())) as pool:
        pool.share(load, meanwhile)
        assert dict(pool.run([Task(None, 60)])) == {0: [] if meanwhile else [os.getpid()]}
        pool.share(load)
        assert [found for _, found in pool.run([Task(None, 60)] * 2)] == [[os.getpid()]] * 2


def test_one_files_entry_points_start_longest_first_on_every_core(probed, monkeypatch):
    given, assign = [], Pool._assign

    def noted(pool, worker, position, task):
        if isinstance(task.message, Analyse):
            given.append((plain_name("", task.message.entry.key), worker.process.pid))
        assign(pool, worker, position, task)

    monkeypatch.setattr(Pool, "_assign", noted)
    launch = "fill<<<1, 8>>>(0);\n"
    bodies = {"a": launch, "b": "many();", "c": launch * 2}
    text = f"{KERNEL}static void many() {{ {launch * 3} }}\n"
    text += "".join(f"void {name}() {{ {body} }}\n" for name, body in bodies.items())
    probed.write({"k.cu": text}).check(jobs=2)
    assert [name for name, _ in given] == ["b", "c", "a"]
    assert given[0][1] != given[1][1]


def test_without_fork_workers_are_fresh(scratch, monkeypatch):
    scratch.write({"k.cu": LAUNCHER, "m.cpp": CALLER})
    forked = scratch.check(use_cache=False)
    monkeypatch.setattr(child, "can_fork", lambda: False)
    assert scratch.check(use_cache=False) == forked
    assert [launch.analysed for launch in forked.launches] == [True]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("crashes", "the process crashed (SIGSEGV)"),
        ("hangs", "it took longer than 2 s"),
        ("raises", "internal error (KeyError: 'slot'). Please report it"),
    ],
)
def test_a_failed_entry_costs_only_its_own_launches(probed, monkeypatch, name, cause):
    if name == "hangs":
        monkeypatch.setattr(scheduler, "ANALYSIS_SECONDS", 2)
    probed.write({"a.cu": KERNEL + f"void {name}() {{ fill<<<1, 8>>>(0); }}", "b.cu": LAUNCHER})
    report = probed.check()
    ((path, message),) = probed.problems(report)
    assert path == "a.cu"
    assert message.startswith(f"the analysis of `{name}` failed: {cause}")
    assert probed.verdicts(report) == [("a.cu", "unknown"), ("b.cu", "safe")]


@pytest.fixture
def fragile_parser(monkeypatch):
    lower = frontend.lower

    def crash_or_lower(request, files):
        if os.path.basename(request.path).startswith("poison"):
            signal.raise_signal(signal.SIGSEGV)
        return lower(request, files)

    monkeypatch.setattr(frontend, "lower", crash_or_lower)


CRASHED = PARSER_CRASH


def test_a_parser_crash_costs_one_file_whose_launches_stay_listed(probed, fragile_parser):
    report = probed.write({"poison.cu": LAUNCHER.replace("launch", "f"), "k.cu": LAUNCHER}).check()
    assert probed.problems(report) == [("poison.cu", CRASHED)]
    assert probed.verdicts(report) == [("k.cu", "safe"), ("poison.cu", "unknown")]
    assert (report.files_given, report.files_analysed) == (2, 1)


def test_a_launch_is_not_safe_if_a_caller_failed_to_parse(probed, fragile_parser):
    report = probed.write({"poison.cpp": CALLER, "m.cpp": CALLER, "k.cu": LAUNCHER}).check()
    assert probed.verdicts(report) == [("k.cu", "unknown")]


def test_a_crash_in_a_callee_file_does_not_cost_the_entry(probed, fragile_parser):
    probed.write({"k.cu": LAUNCHER + "int size();\nint main() { size(); launch(0); }"})
    report = probed.write({"poison.cpp": "int size() { return 8; }"}).check()
    assert probed.problems(report) == [("poison.cpp", CRASHED)]
    assert probed.verdicts(report) == [("k.cu", "safe")]
    assert report.files_analysed == 1
