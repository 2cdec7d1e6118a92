"""What a launch needs of its unseen caller, and whether that settles it."""

import itertools
import random

import pytest
from linting import alarms, check_programs, launchlint, verdicts, write

from launchlint.queries.needs.ceilings import Ceilings
from launchlint.solver.intervals import Bounds
from launchlint.solver.operators import div, ite, maximum, minimum, mod
from launchlint.solver.rewriting import Evaluation
from launchlint.solver.solving import flatten
from launchlint.solver.terms import Variable

PASTE = "/* here */"


def raw(body, before=""):
    source = f"""\
#include <cassert>
void elsewhere(float *);
__global__ void work(float *out, const int *table, int rows, int cols) {{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= rows * cols) return;
    {body}
}}
void launch(float *out, const int *table, int rows, int cols) {{
    {before}
    {PASTE}
    work<<<(rows * cols + 255) / 256, 256>>>(out, table, rows, cols);
}}
"""
    return {"a.cu": source}


def tensors(parameters, body, arguments):
    source = f"""\
#include <torch/extension.h>
template <class T, int N> using Of = at::PackedTensorAccessor32<T, N>;
__global__ void work({parameters}, int n) {{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {{ {body} }}
}}
at::Tensor launch(at::Tensor x, at::Tensor y) {{
    TORCH_CHECK(x.is_cuda() && x.is_contiguous() && x.dim() == 2);
    int n = x.size(0);
    auto out = at::empty_like(x);
    {PASTE}
    work<<<(n + 255) / 256, 256>>>({arguments}, n);
    return out;
}}
"""
    return {"a.cu": source}


def holder(count, access="private"):
    source = f"""\
__global__ void work(float *x) {{ x[blockIdx.x] = 0; }}
class Sums {{
public:
    Sums(int r, int c) : rows(r), cols(c) {{ cudaMalloc(&sums, rows * sizeof(float)); }}
    void clear(int n);
{access}:
    float *sums;
    int rows, cols;
}};
void Sums::clear(int n) {{ work<<<{count}, 1>>>(sums); }}
"""
    return {"a.cu": source}


TWO_TYPES = """template <class T> __global__ void work(T *x) { x[blockIdx.x] = 0; }
template <class T> static void start(T *x, int n) { work<<<n, 1>>>(x); }
void launch(void *out, int n, int type) {
    if (type == 1) start((short *)out, n); else start((float *)out, n);
}
"""
FLOATS = "`out` needs at least {} elements of `float`"
SETTLED = {
    "plain": (raw("out[i] = 0;"), [FLOATS.format("rows*cols")]),
    "by-row": (raw("out[i / cols] = 0;"), [FLOATS.format("rows")]),
    "two-reaches": (raw("if (out[i] > out[2 * i + 1]) return;"), [FLOATS.format("2*rows*cols")]),
    "local-array": (
        raw("float own[32]; own[table[i]] = 1; out[i] = own[0];"),
        [
            "`table` needs at least rows*cols elements of `int`",
            "`own` needs max(table) <= 31",
            FLOATS.format("rows*cols"),
            "no value in `table` may be below 0",
        ],
    ),
    "assertion": (raw("assert(cols % 4 == 0);"), ["cols % 4 == 0"]),
    "stride-in-bytes": (
        raw("*(float *)((char *)out + (long)(i / cols) * rows) = 0;"),
        ["rows % 4 == 0", FLOATS.format("(rows*rows - rows + 7) / 4")],
    ),
    "object-that-is-asked-for-more": (holder("n"), ["n <= rows", "`sums` needs rows >= n"]),
    "counted-from-one": (
        raw("out[table[i] - 1] = 0;"),
        [
            "`table` needs at least rows*cols elements of `int`",
            FLOATS.format("max(table)"),
            "no value in `table` may be below 1",
        ],
    ),
    "search": (
        raw("int k = 0; while (k + 1 < cols && out[k] > 0) k++; out[k] = 0;"),
        [FLOATS.format("cols")],
    ),
    "count": (
        raw("int n = 0; for (int k = 0; k < cols; k++) if (out[k] > 0) out[n++] = 0;"),
        [FLOATS.format("cols")],
    ),
    "wide-read-of-an-array": (
        raw("__shared__ float s[8]; out[i] = ((float4 *)s)[1].x;"),
        [FLOATS.format("rows*cols"), "`s` must be declared with `alignas(16)`"],
    ),
    "type-chosen-by-a-mode": (
        {"a.cu": TWO_TYPES},
        [
            "`out` needs at least n elements of 2 bytes, if type == 1",
            "`out` needs at least n elements of 4 bytes, if type != 1",
        ],
    ),
    "gather": (
        raw("out[table[i]] = 0;"),
        [
            "`table` needs at least rows*cols elements of `int`",
            FLOATS.format("max(table) + 1"),
            "no value in `table` may be below 0",
        ],
    ),
    "tensor": (
        tensors(
            "float *a, float *b",
            "a[i] = b[3 * i + 2];",
            "out.data_ptr<float>(), y.data_ptr<float>()",
        ),
        ["`y` needs at least 3*n elements", "`y` must be contiguous", "`y` must be on the GPU"],
    ),
    "size-read-in-the-kernel": (
        tensors(
            "Of<float, 2> a, Of<float, 2> b",
            "int width = a.size(1); for (int k = 0; k < width; k++) b[i][k] = a[i][k];",
            "x.packed_accessor32<float, 2>(), y.packed_accessor32<float, 2>()",
        ),
        [
            "`y.size(0)` must be at least n",
            "`y.size(1)` must be at least x.size(1)",
            "`y` must be on the GPU",
        ],
    ),
    "accessor": (
        tensors("Of<float, 2> b", "b[i][2] = 0;", "y.packed_accessor32<float, 2>()"),
        [
            "`y.size(0)` must be at least n",
            "`y.size(1)` must be at least 3",
            "`y` must be on the GPU",
        ],
    ),
}
PASTED = [
    "plain",
    "by-row",
    "two-reaches",
    "assertion",
    "tensor",
    "accessor",
    "size-read-in-the-kernel",
]
OPEN = {
    "before-the-start": raw("out[i - 1] = 0;"),
    "table-is-written": raw("((int *)table)[0] = i; out[table[i]] = 0;"),
    "index-from-a-float": raw("out[(int)out[i]] = 0;"),
    "wide-read-at-an-odd-place": raw("__shared__ float s[8]; out[i] = ((float4 *)(s + 1))->x;"),
    "divisor-may-be-zero": raw("out[i % (rows - cols)] = 0;"),
    "never-aligned": raw("*(float *)((char *)out + 4L * i * rows + 2) = 0;"),
    "aligned-by-thread": raw("*(float *)((char *)out + i) = 0;"),
    "constructor-mixes-up-sizes": holder("cols"),
    "constructor-mixes-up-public-sizes": holder("cols", "public"),
    "may-be-freed": raw("out[i] = 0;", before="elsewhere(out);"),
    "unknown-call": raw("extern __device__ void f(float *); f(out); out[i] = 0;"),
}


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    programs = {name: files for name, (files, _) in SETTLED.items()} | OPEN
    return check_programs(tmp_path_factory.mktemp("contracts"), programs)


@pytest.mark.parametrize("name", SETTLED)
def test_a_contract_settles_a_launch_that_stays_unknown(reports, name):
    [launch] = reports[name]["launches"]
    assert (launch["verdict"], launch["settled"]) == ("unknown", True)
    assert launch["requirements"] == SETTLED[name][1]


@pytest.mark.parametrize("name", OPEN)
def test_nothing_but_the_contract_may_stand_in_the_way(reports, name):
    assert [launch["settled"] for launch in reports[name]["launches"]] == [False]


def test_the_pasted_checks_prove_the_launch(reports, tmp_path):
    def pasted(name):
        checks = "\n".join(reports[name]["launches"][0]["checks"])
        return {"a.cu": SETTLED[name][0]["a.cu"].replace(PASTE, checks)}

    after = check_programs(tmp_path, {name: pasted(name) for name in PASTED})
    assert {name: (verdicts(after[name]), alarms(after[name])) for name in PASTED} == {
        name: (["safe"], []) for name in PASTED
    }


def test_a_helper_reads_each_struct_under_the_callers_name(tmp_path):
    source = """struct Shape { float *data; int size[2]; };
static int count(const Shape *s) {
    int n = 1; for (int i = 0; i < 2; i++) n *= s->size[i]; return n;
}
__global__ void work(float *x) { x[blockIdx.x] = 0; }
void launch(Shape *a, Shape *b) { work<<<count(a) + count(b), 1>>>(a->data); }
"""
    [launch] = check_programs(tmp_path, {"a": {"a.cu": source}})["a"]["launches"]
    amount = "a->size[0]*a->size[1] + b->size[0]*b->size[1]"
    assert launch["requirements"][0] == f"`a->data` needs at least {amount} elements of 4 bytes"


def test_a_build_with_too_many_variants_is_part_of_the_contract(tmp_path):
    tests = "".join(f"\n#if __CUDA_ARCH__ == {n}\ni += 0;\n#endif\n" for n in (700, 750, 800, 860))
    tests += "".join(f"\n#if CUDART_VERSION == {n}\ni += 0;\n#endif\n" for n in (11000, 12000))
    [launch] = check_programs(tmp_path, {"a": raw(tests + "out[i] = 0;")})["a"]["launches"]
    assert (launch["verdict"], launch["settled"]) == ("unknown", True)
    assert launch["requirements"][1:] == [
        "it must be compiled so that `CUDART_VERSION` is 12040",
        "it must be compiled so that `__CUDA_ARCH__` is 800",
    ]


def test_the_table_and_its_closing_line_say_so(tmp_path):
    write(tmp_path, SETTLED["plain"][0])
    lines = launchlint(tmp_path, "launches").stdout.splitlines()
    assert [line.strip() for line in lines[-6:]] == [
        "settled: it is safe if its caller meets these requirements",
        "requires: " + FLOATS.format("rows*cols"),
        "paste before the launch:",
        "// launchlint: extent(out) = rows * cols",
        "",
        "1 launch: 0 proved safe, 0 faulty, 1 unknown, 1 of them settled by a contract.",
    ]


def _random_term(draw, leaves, divisors, depth):
    if depth == 0:
        return draw.choice(leaves) * draw.choice((1, 1, 2, 4, -1)) + draw.randint(-1, 2)
    a, b = (_random_term(draw, leaves, divisors, depth - 1) for _ in range(2))
    d = draw.choice(divisors)
    forms = (a + b, a - b, a * d + b, div(a, d), mod(a, d), minimum(a, b), maximum(a, b))
    return draw.choice((*forms, ite(a >= d, a, b), div(a, 2) + 2 * leaves[1]))


def test_no_thread_exceeds_a_ceiling():
    draw, bounded = random.Random(1), 0
    for _ in range(250):
        n, w = Variable("n", "caller", 1, 5), Variable("w", "caller", 1, 3)
        t, b = Variable("t", "thread", 0, 3), Variable("b", "block", 0, 2)
        leaves, divisors = [t, b, 4 * b + t, n], [w, w + 1, n, n - n + 2]
        guard = flatten([4 * b + t < n * w, _random_term(draw, leaves, divisors, 1) >= 0])
        term = _random_term(draw, leaves, divisors, 2)
        tops = Ceilings(guard, Bounds().given(guard), {}).candidates(term)
        bounded += bool(tops)
        for values in itertools.product(*(range(v.low, v.high + 1) for v in (n, w, t, b))):
            value = Evaluation(dict(zip((n, w, t, b), values, strict=True)))
            if all(map(value, guard)):
                assert all(value(term) <= value(top) for top in tops), (term, guard, tops)
    assert bounded > 150
