"""A copy's kind contradicts its pointers.

## Why it matters

CUDA leaves a copy undefined when its kind does not match its pointers. Typically the call returns
an error that nobody checks, and the destination keeps its old contents.

Pinned and managed memory fits either side, and `cudaMemcpyDefault` fits any pointers. `cudaMemset`
is refused for ordinary host memory in the same way.

## Example

```cuda
__global__ void number(int *out) { out[threadIdx.x] = threadIdx.x; }

int main() {
    int out[64], *d_out;
    cudaMalloc(&d_out, sizeof(out));
    number<<<1, 64>>>(d_out);
    cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyHostToDevice);
}
```

## Fix

The destination comes first, while the kind names the source first.

```cuda
__global__ void number(int *out) { out[threadIdx.x] = threadIdx.x; }

int main() {
    int out[64], *d_out;
    cudaMalloc(&d_out, sizeof(out));
    number<<<1, 64>>>(d_out);
    cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
}
```
"""

from __future__ import annotations

from collections.abc import Iterator

from launchlint.api import Analysis, Endpoint, Finding, finding, rule, wording

# Pinned and managed memory is addressable from both sides, so no kind contradicts it.
_SIDES = {"host": "host", "device": "device", "constant": "device"}


def _side(endpoint: Endpoint | None) -> str:
    return "" if endpoint is None else _SIDES.get(endpoint.buffer.space, "")


@rule("copy-direction")
def copy_direction(analysis: Analysis) -> Iterator[Finding]:
    for copy in analysis.transfers:
        stated = (
            ("destination", copy.target, copy.stated_target),
            ("source", copy.source, copy.stated_source),
        )
        wrong = [
            (role, end)
            for role, end, said in stated
            if end and said and _side(end) not in ("", said)
        ]
        example = analysis.example(copy.guard, copy.when, reachable=True) if wrong else None
        if example is None:
            continue
        facts = " and ".join(
            f"its {role} {wording.name_of(end.buffer, end.text)} is {_side(end)} memory"
            for role, end in wrong
        )
        if any(end.buffer.origin == "symbol" and _side(end) == "host" for _, end in wrong):
            facts += ": the name of a device variable works only in cudaMemcpyToSymbol and its kin"
        if copy.source is None and not copy.stated_source:
            yield finding(
                example,
                f"`{copy.function}` fills device memory, but {facts}",
                copy.span,
                buffer=wrong[0][1].buffer,
                help="pass the device buffer, or use memset for host memory",
            )._replace(route=copy.calls)
            continue
        swapped = len(wrong) == 2 and copy.stated_source != copy.stated_target
        yield finding(
            example,
            f"`{copy.function}` is told to copy from {copy.stated_source} "
            f"to {copy.stated_target}, but {facts}",
            copy.span,
            buffer=wrong[0][1].buffer,
            related=[wording.allocated_here(end.buffer, None) for _, end in wrong],
            help="the destination comes first: swap the pointers, or change the kind"
            if swapped
            else "give the kind that fits the pointers, or cudaMemcpyDefault",
        )._replace(route=copy.calls)
