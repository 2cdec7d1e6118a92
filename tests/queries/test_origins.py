"""An index that loops and shared memory only pass on stays inside the range it came from."""

import pytest
from engine.outcomes import batch, device

SEARCH = "int best = {first}; for (int k = t; k {test}; k += 64) if (data[k] > t) best = {new};"
REDUCE = """__shared__ int found[64];
{search}
{store}
for (int half = 32; half >= 1; half /= 2) {{
    if (t < half && data[t] > data[t + half]) found[t] = found[t + half]{step};
    __syncthreads();
}}
d[found[0]] = 0;"""
QUEUE = """int size = 0, worst = 0;
for (int k = 0; k < 999; k++) if (size %s n && data[k]) { if (data[k + 1]) worst = size; size++; }
d[worst] = 0;"""
SIZED = "if (n < 1 || n > 4096) return 1; d = ints(n);"


def search(first="0", test="< n", new="k"):
    return SEARCH.format(first=first, test=test, new=new)


def reduction(store="found[t] = best; __syncthreads();", step="", **changes):
    return device(REDUCE.format(search=search(**changes), store=store, step=step), setup=SIZED)


PROVED = {
    "loop": device(search() + "d[best] = 0;", setup=SIZED),
    "tested-for-none": device(search("-1") + "if (best >= 0) d[best] = 0;", setup=SIZED),
    "shared": reduction(),
    "queue": device(QUEUE % "<", setup=SIZED),
}
FAULTY = {
    "none-is-used": device(search("-1") + "d[best] = 0;", setup=SIZED),
    "queue-is-full": device(QUEUE % "<=", setup=SIZED),
    "one-further": device(search(new="k + 1") + "d[best] = 0;", setup=SIZED),
    "grows": device(search(new="best + k") + "d[best] = 0;", setup=SIZED),
    "starts-at-the-thread": reduction(first="t"),
    "loaded": reduction(new="data[k]"),
    "changed-on-the-way": reduction(step=" + 1"),
    "some-never-store": reduction("if (t < n) found[t] = best; __syncthreads();"),
    "half-is-stored": reduction("found[t / 2] = best; __syncthreads();"),
    "data-decides-who-stores": reduction("if (data[t]) found[t] = best; __syncthreads();"),
    "another-threads-element": device(
        "__shared__ int s[64]; int j = data[t] & 63; if (t == 0) s[j] = data[0] ? 1 : 2;"
        "__syncthreads(); d[s[j]] = 0;"
    ),
    "no-barrier": reduction("found[t] = best;"),
    "atomic": reduction("found[t] = best; __syncthreads(); atomicAdd(&found[0], 1);"),
    "bytes": reduction("found[t] = best; ((char *)found)[4 * t + 3] = 1; __syncthreads();"),
}
outcomes = batch({name: ("", source) for name, source in (PROVED | FAULTY).items()})


@pytest.mark.parametrize("name", PROVED)
def test_it_is_proved(outcomes, name):
    assert outcomes[name] == "safe"


@pytest.mark.parametrize("name", FAULTY)
def test_its_faulty_twin_is_not(outcomes, name):
    assert outcomes[name] != "safe"
