"""A launch's block, grid, shared memory or parameters are outside what is allowed.

## Why it matters

A launch over a limit is refused, and `<<<>>>` returns nothing. Unless the program asks for the
error, the kernel just never runs.

The rule checks the threads in a block, each axis of the block and grid (zero too), shared memory
with and without opting in, the bytes of the parameters, `__launch_bounds__`, and that clusters
divide the grid. In OpenCL it also checks `work_dim` and `reqd_work_group_size`. `--arch` chooses
the device's limits.

A size of the problem that breaks a limit, as in `<<<1, n>>>`, is a warning. It is a note if the
value is the user's or a caller's and sets nothing but the launch's shape, if its buffers take over
1 GiB, or if the grid is empty only for tiny sizes. For a kernel with no guard, less than one
block's work is tiny.

A block that does not have the size for which a CUB collective such as `cub::BlockReduce` was
instantiated is reported too. That launch runs, and overruns the collective's storage or gives a
wrong result.

## Example

```cuda
__global__ void clear(float *image) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    image[y * 512 + x] = 0.0f;
}

int main() {
    float *d_image;
    cudaMalloc(&d_image, 512 * 512 * sizeof(float));
    dim3 block(64, 64);
    clear<<<dim3(512 / block.x, 512 / block.y), block>>>(d_image);
}
```

## Fix

The limit of 1024 threads is on the product of the block's sizes. Use more, smaller blocks.

```cuda
__global__ void clear(float *image) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    image[y * 512 + x] = 0.0f;
}

int main() {
    float *d_image;
    cudaMalloc(&d_image, 512 * 512 * sizeof(float));
    dim3 block(32, 8);
    clear<<<dim3(512 / block.x, 512 / block.y), block>>>(d_image);
}
```
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from launchlint_rules._checks.causes import Suspect, faults_among, route_to
from launchlint_rules._checks.collectives import unfit_collective

from launchlint.api import (
    Analysis,
    Example,
    Fault,
    Finding,
    Launch,
    Profile,
    Related,
    Term,
    const,
    finding,
    mod,
    rule,
    show,
    wording,
)

NEARBY = 10  # lines
LARGEST_POSSIBLE_INPUT = 2**36  # no device holds more floats


class Breach(NamedTuple):
    fault: Term
    value: Term
    message: str  # `{}` stands for the value
    help: str
    most: int = 0  # the limit, if the value exceeds one


@rule("launch-limits")
def launch_limits(analysis: Analysis) -> Iterator[Finding]:
    return faults_among(
        Suspect(launch.site, launch.span, route_to(launch), partial(_check, analysis, launch))
        for launch in analysis.launches
        if launch.span != launch.kernel_span
    )


def _check(analysis: Analysis, launch: Launch) -> Finding | None:
    nearest = _nearest_breach(analysis, launch)
    unfit = unfit_collective(analysis, launch)
    if nearest is None or (unfit is not None and nearest[1].severity == "note"):
        return unfit
    breach, example = nearest
    found = finding(
        example,
        breach.message.format(example(breach.value))
        + wording.with_inputs(example)
        + wording.never_runs(launch),
        launch.span,
        launch=launch,
        related=(_declared_here(launch, breach.value),),
        help=breach.help,
    )
    return found._replace(
        scenario=analysis.scenario(launch, example, Fault("rejected")),
        # A file's launches that the same values break need one check between them.
        scope=f"{launch.span.path}: {found.message}" if found.severity == "note" else "",
    )


def _declared_here(launch: Launch, size: Term) -> Related | None:
    """The grid, if it is at fault and is not in sight of the launch."""
    place = launch.grid_span
    if place is None or size not in launch.grid or launch.span.line - place.line <= NEARBY:
        return None
    return Related(place, "the grid is declared here")


def _nearest_breach(analysis: Analysis, launch: Launch) -> tuple[Breach, Example] | None:
    """The first error or warning, or else the note that needs the smallest inputs."""
    limits = _opencl if launch.ndrange is not None else _cuda
    notes = []
    for breach in limits(launch, analysis.profile):
        if (example := _example(analysis, launch, breach)) is None:
            continue
        example = analysis.refused(example, breach.value, launch)
        if example(breach.value) < 1:
            example = _when_empty(analysis, launch, example, breach.value)
        if example.severity != "note":
            return breach, example
        if not _is_idle(example, breach, analysis.profile):
            notes.append((breach, example))
    return min(notes, key=lambda note: _largest_input(note[1]), default=None)


def _example(analysis: Analysis, launch: Launch, breach: Breach) -> Example | None:
    example = analysis.example(
        launch.guard, breach.fault, wraps=launch.wraps, least=(breach.value,), before=launch.order
    )
    if example is None and breach.most:
        example = analysis.overlooked(launch, breach.value, breach.most)
    if example is None and breach.value.mentions("caller"):
        # Checks that were not understood may rule it out, which still leaves a note.
        example = analysis.example(launch.guard, breach.fault, wraps=launch.wraps, reachable=True)
        return example and example.capped("note")
    return example


def _when_empty(analysis: Analysis, launch: Launch, example: Example, size: Term) -> Example:
    """How small a size has to be for an empty launch to count as a broken precondition."""
    local = launch.ndrange.local_size if launch.ndrange is not None else None
    if size in (*launch.block, *(local or ())):
        return analysis.at_usual_sizes(example, tiny=0)  # to compute an empty block is a slip
    if any(not size.variables.isdisjoint(limit.limit.variables) for limit in launch.limits):
        return analysis.at_usual_sizes(example)
    # A kernel with no guard is written for whole blocks, so it needs at least one.
    return analysis.at_usual_sizes(example, tiny=analysis.profile.threads)


def _largest_input(example: Example) -> int:
    return max(map(example, example.inputs), default=0)


def _is_idle(example: Example, breach: Breach, profile: Profile) -> bool:
    """No real caller passes a null for the sizes, or more elements than a device holds."""
    return example.needs_null or (
        example(breach.value) > profile.grid[0] and _largest_input(example) > LARGEST_POSSIBLE_INPUT
    )


def _above(value: Term, most: int, message: str, help: str) -> Breach:
    return Breach(value > most, value, message, help, most)


def _cuda(launch: Launch, profile: Profile) -> Iterator[Breach]:
    smaller = "use a smaller block and more blocks; the grid comes first in `<<<grid, block>>>`"
    most = profile.threads
    yield _above(
        launch.threads, most, f"the block has {{}} threads, over the limit of {most}", smaller
    )
    if launch.max_threads:
        bound = (
            f"the block has {{}} threads, over the kernel's "
            f"`__launch_bounds__({launch.max_threads})`"
        )
        yield _above(
            launch.threads, launch.max_threads, bound, "use a smaller block, or raise the bound"
        )
    for axis, name in enumerate("xyz"):
        block, grid = launch.block[axis], launch.grid[axis]
        most = profile.block[axis]
        yield _above(
            block, most, f"the block's {name} size is {{}}, over the limit of {most}", smaller
        )
        most = profile.grid[axis]
        help = "put the largest dimension on x, or loop over it in the kernel"
        yield _above(grid, most, f"the grid's {name} size is {{}}, over the limit of {most}", help)
        if most := profile.threads_per_axis:
            message = f"the grid has {{}} threads on its {name} axis, over the limit of {most}"
            yield _above(grid * block, most, message, "use fewer blocks, and loop in the kernel")
        help = "round the size up, and skip the launch when there is no work"
        yield Breach(grid < 1, grid, f"the grid's {name} size is {{}}", help)
        yield Breach(block < 1, block, f"the block's {name} size is {{}}", help)
    for name, blocks, cluster in zip("xyz", launch.grid, launch.cluster, strict=False):
        message = f"the grid's {name} size is {{}}, no multiple of the cluster's {show(cluster)}"
        help = "round the grid up to whole clusters"
        yield Breach(mod(blocks, cluster) >= 1, blocks, message, help)
    yield from _shared_memory(launch, profile)
    size, most = _parameter_bytes(launch), profile.parameter_bytes
    message = f"the kernel's parameters take {{}} bytes, over the limit of {most}"
    yield _above(const(size), most, message, "put large arguments in a buffer and pass its address")


def _shared_memory(launch: Launch, profile: Profile) -> Iterator[Breach]:
    total, granted = launch.shared + launch.static_shared, launch.shared_opt_in
    needs = "a block needs {} bytes of shared memory, over "
    most = profile.shared_opt_in
    yield _above(total, most, needs + f"the device's {most}", "use less shared memory")
    over = total > profile.shared
    if granted is not None:
        over &= launch.shared > granted
    help = (
        "opt in with cudaFuncSetAttribute(kernel, "
        "cudaFuncAttributeMaxDynamicSharedMemorySize, bytes)"
    )
    limit = f"the default limit of {profile.shared}" if granted is None else "what was opted in to"
    yield Breach(over, total, needs + limit, help)


def _parameter_bytes(launch: Launch) -> int:
    size = 0
    for argument in launch.arguments:
        scalar = argument.type.kind in ("int", "float", "pointer")
        size += (
            -size % (argument.type.size if scalar and argument.type.size else 1)
            + argument.type.size
        )
    return size


def _opencl(launch: Launch, profile: Profile) -> Iterator[Breach]:
    given = launch.ndrange
    assert given is not None
    axes = given.work_dim
    help = (
        "`work_dim` is the number of dimensions; the number of work-items goes in the global size"
    )
    yield Breach((axes < 1) | (axes > 3), axes, "`work_dim` is {}, but it must be 1 to 3", help)
    help = "round the size up, and skip the enqueue when there is no work"
    for axis, total in enumerate(given.global_size):
        yield Breach(total < 1, total, f"the global size in dimension {axis} is {{}}", help)
    if given.local_size is None:
        return
    for axis, size in enumerate(given.local_size):
        yield Breach(size < 1, size, f"the local size in dimension {axis} is {{}}", help)
        for required in launch.required_block[axis : axis + 1]:
            message = (
                f"the local size in dimension {axis} is {{}}, but "
                f"`reqd_work_group_size` demands {required}"
            )
            yield Breach(
                ~size.equals(required), size, message, "use the size that the kernel declares"
            )
    items = given.local_size[0] * given.local_size[1] * given.local_size[2]
    message = f"the work-group has {{}} work-items, over the limit of {profile.threads}"
    yield _above(items, profile.threads, message, "use a smaller local size")
    message = f"a work-group needs {{}} bytes of local memory, over the limit of {profile.shared}"
    yield _above(
        launch.shared + launch.static_shared, profile.shared, message, "use less local memory"
    )
