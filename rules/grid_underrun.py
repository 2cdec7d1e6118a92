"""A launch leaves part of its work, or of an output that is then read, to no thread.

## Why it matters

Too few threads raise no error. The end of the result keeps whatever was in memory, and often only
for sizes that are no multiple of the block.

The rule fires when the kernel's own guard admits an index that no thread has, beyond the grid or
between two blocks, or when part of an output is read although nothing wrote it.
It is a note if the user or an unseen caller gives the
number of blocks apart from the size of the work, or if the user chooses the block size of a kernel
that has no guard.

## Example

```cuda
__global__ void fill(float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = 1.0f;
}

int main() {
    int n = 1000;
    float *d_out;
    cudaMalloc(&d_out, n * sizeof(float));
    fill<<<n / 256, 256>>>(d_out, n);
}
```

## Fix

Three blocks cover only 768 elements. Round the grid up, or use a grid-stride loop.

```cuda
__global__ void fill(float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = 1.0f;
}

int main() {
    int n = 1000;
    float *d_out;
    cudaMalloc(&d_out, n * sizeof(float));
    fill<<<(n + 255) / 256, 256>>>(d_out, n);
}
```
"""

from __future__ import annotations

from collections.abc import Iterator

from launchlint_rules._checks.causes import route_to

from launchlint.api import (
    Analysis,
    Fault,
    Finding,
    Gap,
    Launch,
    Related,
    Unreached,
    Witness,
    finding,
    rule,
    wording,
)

CONTEXTS_PER_SITE = 3


@rule("grid-underrun")
def grid_underrun(analysis: Analysis) -> Iterator[Finding]:
    tried: dict[object, int] = {}
    short = set()
    for launch in analysis.launches:
        tried[launch.site] = tried.get(launch.site, 0) + 1
        worth_trying = tried[launch.site] <= CONTEXTS_PER_SITE or launch.site in short
        if worth_trying and (work := analysis.unreached(launch)):
            short.add(launch.site)  # a baseline may accept this caller, and not the next
            yield _short_grid(analysis, launch, work)._replace(route=route_to(launch))
    for gap in analysis.gaps:
        if isinstance(gap.author, Launch):
            yield _unwritten(analysis, gap.author, gap)._replace(route=route_to(gap.author))


def _short_grid(analysis: Analysis, launch: Launch, work: Unreached) -> Finding:
    access, limit, example = work.access, work.limit, work.example
    size = access.type.size or 1
    offset, axis = example(access.offset), "xyz"[work.axis]
    extent = None if access.extent is None else example(access.extent)
    if access.extent is None:
        example.capped("warning")
    # The bound and the grid may come from different values of a caller, who keeps them in step.
    sizing = {variable for size in (*launch.grid, *launch.block) for variable in size.variables}
    if any(v.kind == "caller" and v not in sizing for v in limit.limit.variables):
        example.capped("note")
    if sizing.isdisjoint(limit.limit.variables):  # the user says how many blocks there are
        example = analysis.tuned(example, launch.grid[work.axis])
    name = wording.name_of(access.buffer, access.pointer)
    problem = (
        f"the grid stops at {example(limit.value)} along {axis}, "
        f"but `{launch.kernel}` has work up to {example(limit.limit)}"
    )
    help = (
        f"round the {axis} size of the grid up: `(n + block - 1) / block`, "
        "with that axis's own `n` and `block`"
    )
    if work.step:
        problem = (
            f"`{launch.kernel}` starts every {work.step} items along {axis}, "
            f"but covers only {example(launch.block[work.axis])} each time"
        )
        help = f"multiply the block's index by its size along {axis}, or launch larger blocks"
    return finding(
        example,
        f"{problem}: element {offset // size} of {name} is left out{wording.with_inputs(example)}",
        launch.span,
        launch=launch,
        buffer=access.buffer,
        label=wording.launched_here(launch, example).message,
        related=(
            Related(limit.span, "the kernel's own bound") if limit.text else None,
            wording.accessed_here(access, "the kernel"),
        ),
        help=help,
    )._replace(
        reach="short",
        witness=Witness(
            example.named_inputs,
            None,
            None,
            offset // size,
            None if extent is None else extent // size,
        ),
        scenario=analysis.scenario(
            launch,
            example,
            Fault("unwritten", None, offset, size, True, access.span),
            access.buffer,
            extent or offset + size,
        ),
    )


def _unwritten(analysis: Analysis, launch: Launch, gap: Gap) -> Finding:
    example, size = gap.example, gap.element_size
    index, count = gap.byte // size, gap.extent // size
    if not launch.limits:  # written for whole blocks, so the user's has to divide the work
        example = analysis.tuned(example, launch.threads)
    return finding(
        example,
        f"no {wording.thread_noun(launch)} writes element {index} of the {count} in "
        f"{wording.name_of(gap.buffer)}, but it is read afterwards{wording.with_inputs(example)}",
        launch.span,
        launch=launch,
        buffer=gap.buffer,
        label=wording.launched_here(launch, example).message,
        related=(
            wording.allocated_here(gap.buffer, gap.extent),
            Related(gap.through.span, "copied back here") if gap.through else None,
            Related(gap.read.span, "read here", "access"),
        ),
        help="launch enough threads on every axis, or initialise the part that the kernel skips",
    )._replace(
        reach="short",
        witness=Witness(example.named_inputs, None, None, index, count),
        scenario=analysis.scenario(
            launch, example, Fault("unwritten", None, gap.byte, size, True), gap.buffer
        ),
    )
