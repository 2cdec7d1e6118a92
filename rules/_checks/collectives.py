"""A block whose size is not the one that a library's collective operation was compiled for."""

from __future__ import annotations

from launchlint.api import Analysis, Finding, Launch, Related, finding, wording


def unfit_collective(analysis: Analysis, launch: Launch) -> Finding | None:
    for joined in launch.collectives:
        guard = (*launch.guard, *launch.running, *joined.guard)
        unfit = (joined.present > joined.threads) | (joined.present < joined.needed)
        example = analysis.example(guard, unfit, least=(joined.present,))
        if example is None:
            continue
        if any(variable.kind != "input" for variable in example.inputs):
            example.capped("note")  # a caller or the device chooses the size
        present, declared = example(joined.present), example(joined.threads)
        axis = "" if joined.present is launch.threads else " along x"
        return finding(
            example,
            f"the block has {present} threads{axis}, but `{joined.name}` is "
            f"instantiated for {declared}{wording.with_inputs(example)}",
            launch.span,
            launch=launch,
            related=(Related(joined.span, f"this needs a block of {declared} threads"),),
            help="give the launch and the collective's template the same constant",
        )
    return None
