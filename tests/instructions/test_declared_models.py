"""`[[models]]` in config, from the prototype to the finding."""

import pytest
from linting import alarms, check, check_programs, verdicts, write

from launchlint.config.options import CallModel
from launchlint.models.declared.compiling import compile_model

KERNEL = """
__global__ void fill(float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = 1.0f;
}
"""
FILL = "fill<<<4, 256>>>(d, 1000);"
MALLOC = "float *d; cudaMalloc(&d, COUNT * sizeof(float));"
HOST = "float h[1000] = {};"
TAKE = ("void *take(size_t count, size_t size)", "allocate", {"bytes": "count * size"})
INTO = {"bytes": "bytes", "into": "out"}
SHAPE = {"kernel": "f", "grid": "grid", "block": "block"}
# The model, its declaration if the prototype is not one, and main's body. Each program is right
# when COUNT is 1000, and when it is 999 draws the rule, with element 999 or byte 3999 outside.
USES = {
    "returned": (TAKE, "", f"float *d = (float *)take(COUNT, sizeof(float)); {FILL}"),
    "typed": (
        ("float *floats(uint32_t n, Pool *p)", "allocate", {"bytes": "n * sizeof(float)"}),
        "struct Pool; float *floats(unsigned n, Pool *p);",
        f"float *d = floats(COUNT, nullptr); {FILL}",
    ),
    "into": (
        ("int take(void **out, size_t bytes, cudaStream_t s)", "allocate", INTO),
        "",
        f"float *d; if (take((void **)&d, COUNT * 4, 0) != 0) return 1; {FILL}",
    ),
    "reference": (
        ("bool take(float *&out, const std::size_t &bytes)", "allocate", INTO),
        "#include <cstddef>\nbool take(float *&out, const std::size_t &bytes);",
        f"float *d; if (!take(d, COUNT * 4)) return 1; {FILL}",
    ),
    "method": (
        ("void *gpu::Pool::take(size_t bytes)", "allocate", {"bytes": "bytes"}),
        "namespace gpu { struct Pool { void *take(size_t bytes); }; }",
        f"gpu::Pool pool; float *d = (float *)pool.take(COUNT * 4); {FILL}",
    ),
    "template": (
        ("bool take(T **out, int n)", "allocate", {"bytes": "n * sizeof(**out)", "into": "out"}),
        "template <class T> bool take(T **out, int n);",
        f"float *d; take(&d, COUNT); {FILL}",
    ),
    "member": (
        ("void *take(const Shape *s)", "allocate", {"bytes": "s->rows * s->pitch"}),
        "struct Shape { int rows, pitch; }; void *take(const Shape *s);",
        f"Shape s = {{COUNT, 4}}; float *d = (float *)take(&s); {FILL}",
    ),
    "over-a-body": (
        TAKE,
        "void *take(size_t count, size_t size) { return malloc(1); }",
        f"float *d = (float *)take(COUNT, 4); {FILL}",
    ),
    "copy": (
        (
            "void put(void *to, size_t at, const void *from, size_t n)",
            "copy",
            {"to": "(char *)to + at", "from": "from", "bytes": "n"},
        ),
        "",
        f"{HOST} {MALLOC} put(d, 400, h, 3600); fill<<<4, 256>>>(d, COUNT);",
    ),
    "packed-launch": (
        (
            "void run(const void *f, int grid, int block, void **values)",
            "launch",
            {**SHAPE, "arguments": "values"},
        ),
        "",
        f"{MALLOC} int n = 1000; void *values[] = {{&d, &n}}; run((void *)fill, 4, 256, values);",
    ),
    "variadic-launch": (
        (
            "void run(void (*f)(float *, int), dim3 grid, dim3 block, ...)",
            "launch",
            {**SHAPE, "arguments": "..."},
        ),
        "",
        f"{MALLOC} run(fill, dim3(4), dim3(256), d, 1000);",
    ),
    "forwarding-launch": (
        (
            "void run(Kernel f, const dim3 &grid, dim3 block, ...)",
            "launch",
            {**SHAPE, "arguments": "..."},
        ),
        "template <class K, class... A> void run(K f, const dim3 &grid, dim3 block, A &&...a);",
        f"{MALLOC} run(fill, 4, 256, d, 1000);",
    ),
}


def table(prototype, kind, roles):
    keys = {"prototype": prototype, "kind": kind, **roles}
    return "[[models]]\n" + "".join(f'{key} = "{value}"\n' for key, value in keys.items())


def program(model, declaration, body, count=1000):
    source = f"{declaration or model[0] + ';'}{KERNEL}int main() {{\n{body}\n}}\n"
    source = "#include <cstdlib>\n" + source.replace("COUNT", str(count))
    return {"main.cu": source, "launchlint.toml": table(*model)}


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    programs = {f"{name}-{n}": program(*use, n) for name, use in USES.items() for n in (999, 1000)}
    return check_programs(tmp_path_factory.mktemp("models"), programs)


@pytest.mark.parametrize("name", USES)
def test_a_model_proves_the_right_program(reports, name):
    report = reports[f"{name}-1000"]
    assert (report["findings"], verdicts(report)) == ([], ["safe"])


@pytest.mark.parametrize("name", USES)
def test_a_model_finds_the_missing_element(reports, name):
    [found] = reports[f"{name}-999"]["findings"]
    expected = ("size-mismatch", 3999, 3996) if name == "copy" else ("grid-overrun", 999, 999)
    assert (found["rule"], found["witness"]["index"], found["witness"]["extent"]) == expected
    assert found["severity"] == "error"


def test_a_wrapper_is_listed_at_its_call(reports):
    [launch] = reports["packed-launch-1000"]["launches"]
    assert (launch["line"], launch["kernel"]) == (8, "fill")


def test_without_its_model_an_allocator_leaves_the_launch_unknown(tmp_path):
    write(tmp_path, {"main.cu": program(*USES["returned"], 999)["main.cu"]})
    report = check(tmp_path)
    assert (report["findings"], verdicts(report)) == ([], ["unknown"])


@pytest.mark.parametrize(
    ("model", "body", "rule"),
    [
        (
            ("void drop(void *p)", "free", {"pointer": "p"}),
            f"{MALLOC} drop(d); {FILL}",
            "invalid-buffer",
        ),
        (
            (*TAKE[:2], {**TAKE[2], "space": "host"}),
            USES["returned"][2],
            "host-pointer-argument",
        ),
        (TAKE, f"float *d = (float *)take(1000, 4); d[0] = 1; {FILL}", "device-pointer-on-host"),
        (
            (
                "void run(const void *f, int grid, int block, int kib, ...)",
                "launch",
                {**SHAPE, "arguments": "...", "shared": "kib << 10"},
            ),
            f"{MALLOC} run((void *)fill, 4, 256, 49, d, 1000);",
            "launch-limits",
        ),
    ],
)
def test_frees_spaces_and_shared_memory(tmp_path, model, body, rule):
    write(tmp_path, program(model, "", body))
    assert [found["rule"] for found in alarms(check(tmp_path))] == [rule]


def test_another_overload_is_not_modelled(tmp_path):
    body = f"float *d = (float *)take(4000, 1, 2); {FILL}"
    write(tmp_path, program(TAKE, "void *take(int, int, int);", body))
    assert verdicts(check(tmp_path)) == ["unknown"]


@pytest.mark.parametrize(
    ("prototype", "roles", "message"),
    [
        ("", {}, "is not a C prototype"),
        ("void *take(size_t n", {}, "is not a C prototype"),
        ("take(size_t n)", {}, "is not a C prototype"),
        ("int count", {}, "is not a C prototype"),
        ("void *a(int n); void *b(int n)", {}, "is not a C prototype"),
        ("void *take(int n, int n)", {}, "two parameters named `n`"),
        ("void take(int n)", {"bytes": "n"}, "returns nothing, so `into`"),
        ("void *take(int n)", {"bytes": "m"}, "in `bytes`: `m` is not a parameter; .* has n"),
        ("void *take(int n)", {"bytes": "n *"}, r"in `bytes`: `n \*` is not a C expression"),
        ("void *take(int n)", {"bytes": ""}, "is not a C expression"),
        ("void *take(int n)", {"bytes": "n); int m = (n"}, "is not a C expression"),
        ("void *take(int n)", {"bytes": "f(n)"}, "only parameters"),
        ("void *take(int n)", {"bytes": "n++"}, "only parameters"),
        ("void *take(int n)", {"bytes": "n * 1.5"}, "only parameters"),
        ("void *take(int n)", {"bytes": "sizeof(struct S)"}, "built-in arithmetic type"),
        ("void *take(int n)", {"arguments": "..."}, "is not variadic"),
    ],
)
def test_what_is_malformed_is_named(prototype, roles, message):
    with pytest.raises(ValueError, match=message):
        compile_model(CallModel(prototype, "allocate", tuple(roles.items())))
