"""Compares what launchlint said about one program with the enumerated truth."""

from typing import NamedTuple

OVERRUN_RULES = {"grid-overrun": "global", "shared-overrun": "shared", "local-overrun": "local"}
RULES_FOR = {
    "overruns": {*OVERRUN_RULES, "index-overflow"},
    "misaligned": {"misaligned-access"},
    "stale": {"invalid-buffer"},
    "wraps": {"index-overflow"},
}
PROVED, CAUGHT, UNDECIDED = "proved safe", "caught", "undecided"
# Another rule's finding, such as grid-underrun, makes the verdict `faulty` and hides any proof.
OTHER_RULE = "correct, but faulty by another rule"


class Judgement(NamedTuple):
    outcome: str
    mistakes: list


def judge(trace, findings, launches):
    verdicts = [launch["verdict"] for launch in launches]
    mistakes = []
    if len(verdicts) != 1:
        mistakes.append(f"{len(verdicts)} launches listed, where the text has one")
    if trace.faults and "safe" in verdicts:
        mistakes.append(f"wrong safe: {trace.faults} {min(trace.overruns, default='')}")
    for finding in findings:
        mistakes += _mistakes_in(finding, trace)
    rules = {finding["rule"] for finding in findings if finding["severity"] != "note"}
    if trace.faults:
        caught = any(rules & RULES_FOR[kind] for kind in trace.faults)
        outcome = CAUGHT if caught else UNDECIDED
    elif verdicts == ["safe"]:
        outcome = PROVED
    else:
        outcome = OTHER_RULE if verdicts == ["faulty"] and rules else UNDECIDED
    return Judgement(outcome, mistakes)


def _mistakes_in(finding, trace):
    rule, witness = finding["rule"], finding["witness"]
    truths = {
        **dict.fromkeys(OVERRUN_RULES, trace.overruns),
        # A narrow type that really loses a value is a true wrap, even if the result is in bounds.
        "index-overflow": trace.overruns or trace.truncates or trace.wraps,
        "misaligned-access": trace.misaligned,
        "invalid-buffer": trace.passes_freed,
    }
    if not truths.get(rule, True) and finding["severity"] != "note":
        return [f"false {rule}: {finding['message']}"]
    if rule in OVERRUN_RULES:
        real = witness and any(
            _fits(witness, *each[:4])
            and (each.extent, each.space) == (witness["extent"], OVERRUN_RULES[rule])
            for each in trace.overruns
        )
    elif rule == "misaligned-access":
        real = witness and any(_fits(witness, *each) for each in trace.misaligned)
    else:
        real = True
    return [] if real else [f"false witness for {rule}: {witness}"]


def _fits(witness, size, block, thread, index):
    # Besides argc and the scale, a program has at most one input, whatever the report calls it.
    inputs = witness["inputs"].items()
    chosen = {int(value) for name, value in inputs if "argc" not in name and name != "scale"}
    place = tuple(witness["block"] or ()), tuple(witness["thread"] or ())
    return place == (block, thread) and witness["index"] in (index, None) and chosen <= {size}
