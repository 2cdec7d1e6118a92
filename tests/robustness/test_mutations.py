from robustness.mutations import kind_of_seed, try_mutants
from robustness.seeds import seeds


def test_damaged_programs_give_no_crash_hang_or_internal_error(tmp_path):
    report, bugs = try_mutants(tmp_path, range(60), seeds())
    assert bugs == []
    assert report["problems"], "the damage must be noticed"
    reached = {int(each["path"].split("/")[0]) for each in report["launches"] if each["analysed"]}
    assert {kind_of_seed(seed, seeds()) for seed in reached} == set(seeds())
