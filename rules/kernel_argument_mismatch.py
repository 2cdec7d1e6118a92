"""Untyped kernel arguments disagree with the kernel's signature or with the variable passed.

## Why it matters

`cudaLaunchKernel`, `cuLaunchKernel` and `clSetKernelArg` take the addresses of arguments, so the
compiler neither checks nor converts them. A `double` passed for a `float` arrives as an unrelated
number, an `int` for a `size_t` brings four stray bytes, and a missing argument is garbage.
With `<<<>>>`, a texture object that takes the place of an `int` is converted without a word.

CuPy and PyOpenCL check little more. The rule reports a `float64` array for a `float *`, a Python
float for a `float`, a host array for a device pointer, and a view whose gaps the kernel touches.

Three or more arguments of a launch with the same problem are one finding.

## Example

```cuda
__global__ void fill(float *out, float value) { out[threadIdx.x] = value; }

int main() {
    float *d_out;
    cudaMalloc(&d_out, 64 * sizeof(float));
    double value = 1.5;
    void *arguments[] = {&d_out, &value};
    cudaLaunchKernel((void *)fill, dim3(1), dim3(64), arguments, 0, 0);
}
```

## Fix

Pass the address of a variable of exactly the parameter's type, for every parameter.

```cuda
__global__ void fill(float *out, float value) { out[threadIdx.x] = value; }

int main() {
    float *d_out;
    cudaMalloc(&d_out, 64 * sizeof(float));
    float value = 1.5f;
    void *arguments[] = {&d_out, &value};
    cudaLaunchKernel((void *)fill, dim3(1), dim3(64), arguments, 0, 0);
}
```
"""

from __future__ import annotations

from collections.abc import Iterator

from launchlint_rules._checks.causes import route_to
from launchlint_rules._checks.python_arguments import misfit_finding

from launchlint.api import (
    FALSE,
    TRUE,
    Analysis,
    Argument,
    Fault,
    Finding,
    Launch,
    Related,
    Term,
    finding,
    rule,
    wording,
)

HABIT = 3  # so many arguments of a launch with the same problem are one finding
_NUMBERS = ("int", "float")


@rule("kernel-argument-mismatch")
def kernel_argument_mismatch(analysis: Analysis) -> Iterator[Finding]:
    for launch in analysis.launches:
        alike: dict[str, list[Finding]] = {}
        for position, argument in enumerate(launch.arguments):
            if argument.misfit is not None:
                yield from filter(None, [misfit_finding(analysis, launch, position)])
            if (mismatch := _mismatch(analysis, launch, position)) is not None:
                alike.setdefault(mismatch[0], []).append(mismatch[1])
        for group in alike.values():
            cause = group[0].span if len(group) >= HABIT else None
            yield from (found._replace(cause=cause) for found in group)
        for extra in launch.surplus:
            if example := analysis.example(launch.guard, reachable=True):
                message = (
                    f"argument {extra.name} is set, but `{launch.kernel}` has "
                    f"{wording.plural(len(launch.arguments), 'parameter')}"
                )
                found = finding(
                    example,
                    message,
                    extra.span or launch.span,
                    launch=launch,
                    help="arguments count from 0",
                )
                yield found._replace(buffer=extra.name, route=route_to(launch))


def _mismatch(analysis: Analysis, launch: Launch, position: int) -> tuple[str, Finding] | None:
    """The first problem of an argument, and its finding."""
    argument = launch.arguments[position]
    for fault, problem, refused in _problems(launch, argument):
        example = analysis.example(launch.guard, fault, reachable=True)
        if example is None:
            continue
        size = "" if argument.given_size is None else example(argument.given_size)
        named = f" (`{argument.name}`)" if argument.name else ""
        name = f"argument {position}{named} of `{launch.kernel}`"
        signature = launch.kernel_span and Related(launch.kernel_span, "the kernel's signature")
        found = finding(
            example,
            f"{name} {problem.format(size)}{wording.never_runs(launch) if refused else ''}",
            argument.span or launch.span,
            launch=launch,
            related=(signature,),
            help=_help(argument),
        )._replace(
            buffer=argument.name if launch.kernel_span else "",
            route=route_to(launch),
            scenario=analysis.scenario(launch, example, Fault("rejected")) if refused else None,
        )
        # Reading past a variable is a fault whichever kernel this is.
        past = size and argument.given_type and int(size) > argument.given_type.size
        return problem, found._replace(severity=example.severity) if past and not refused else found
    return None


def _help(argument: Argument) -> str:
    if argument.missing or argument.unset_when is not FALSE:
        return "set every argument, by its own index"
    if argument.cut_from is not None:
        return "check the order of the arguments, or widen the parameter"
    if argument.type.space == "shared":
        return "pass the number of bytes and NULL"
    named = f", `{argument.type.name}`" if argument.type.size else ""
    return f"pass the address of a variable of the parameter's type{named}"


def _is_used_as_a_number(launch: Launch, argument: Argument) -> bool:
    """The low bits of an address are a fair seed or tag, but bound nothing."""
    if argument.value is None or any(each.reason.kind == "texture" for each in launch.caveats):
        return True  # a texture that is not followed suggests two swapped arguments
    used = (term for a in launch.accesses for term in a.guard)
    return any(argument.value.variables <= term.variables for term in used)


def _problems(launch: Launch, argument: Argument) -> Iterator[tuple[Term, str, bool]]:
    """Each fault, its wording, and whether the API then refuses the launch."""
    wanted, given, size = argument.type, argument.given_type, argument.given_size
    if argument.missing:
        yield TRUE, "is never set", launch.api == "opencl"
        return
    if argument.cut_from is not None and _is_used_as_a_number(launch, argument):
        handle = wording.name_of(argument.cut_from).replace("{", "{{").replace("}", "}}")
        yield TRUE, f"has type `{wanted.name}`, but is given {handle}, a 64-bit handle", False
    yield argument.unset_when, "is not set on every path", True
    if wanted.space == "shared":
        if argument.given_at in ("host", "buffer"):
            yield TRUE, "is local memory, so its value must be NULL", True
        return
    if argument.given_at == "buffer":
        what = "`cl_mem`" if launch.api == "opencl" else "device pointer"
        yield TRUE, f"is given a {what} itself, not its address", False
    if argument.given_at == "null" and wanted.kind not in ("pointer", "opaque"):
        yield TRUE, "is given NULL, not the address of a value", True
    if size is not None and (not wanted.size or size.constant == wanted.size):
        if given is not None:
            held = f"a variable of type `{given.name}`, which has {given.size}"
            yield size > given.size, f"is set with {{}} bytes from {held}", False
        elif argument.given_room is not None:
            held = f"an object that has {argument.given_room.value}"
            yield size > argument.given_room, f"is set with {{}} bytes from {held}", False
    if not wanted.size:
        return
    if size is not None:
        yield (
            ~size.equals(wanted.size),
            f"is set with {{}} bytes, but `{wanted.name}` has {wanted.size}",
            True,
        )
    if given is None or not given.size:
        return
    passed = f"is read from a variable of type `{given.name}`"
    if given.size < wanted.size:
        yield TRUE, f"takes {wanted.size} bytes, but {passed}, which has {given.size}", False
    # The low bytes of a wider integer are its value, on every host that runs a GPU.
    kinds = {given.kind, wanted.kind}
    if (
        "float" in kinds
        and kinds <= {*_NUMBERS, "pointer"}
        and (len(kinds) > 1 or given.size != wanted.size)
    ) or (kinds == {"int", "pointer"} and given.kind == "pointer" and wanted.size < given.size):
        yield TRUE, f"has type `{wanted.name}`, but {passed}", False
