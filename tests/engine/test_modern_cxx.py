"""C++20 constructs and library types keep the values that flow through them."""

import pytest
from engine.outcomes import batch, device, host

OVERRUN = "error grid-overrun"
HEADERS = "algorithm bit compare concepts future memory ranges span string_view variant vector"
INCLUDES = "".join(f"#include <{name}>\n" for name in HEADERS.split())

# Each computes `v`, which must be exactly 100: (statements, declarations before main).
HUNDREDS = {
    "three-way": ("int v = (n <=> n + 1) < 0 && (2.0 <=> 1.0) > 0 ? 100 : 7;", ""),
    "three-way-member": (
        "int v = Key{1} < Key{2} ? 100 : 7;",
        "struct Key { int k; auto operator<=>(const Key &o) const { return k <=> o.k; } };",
    ),
    "rewritten-inequality": (
        "int v = Key{1} != Key{2} ? 100 : 7;",
        "struct Key { int k; bool operator==(const Key &o) const { return k == o.k; } };",
    ),
    "designated": ("int v = Size{.h = 100}.h;", "struct Size { int w = 3, h; };"),
    "aggregate-in-parentheses": ("Size s(4, 25); int v = s.w * s.h;", "struct Size { int w, h; };"),
    "range-for-initialiser": (
        "int v = 0, xs[] = {1, 2}; for (int k = 97; int x : xs) v = k += x;",
        "",
    ),
    "sentinel": (
        "int v = 0; for (int x : Upto{}) v += 25;",
        """struct End {};
struct It { int i; int operator*() { return i; } void operator++() { ++i; }
            bool operator==(End) const { return i == 4; } };
struct Upto { It begin() { return {0}; } End end() { return {}; } };""",
    ),
    "captured-binding": (
        "auto [w, h] = Size{4, 25}; int v = [w, &h] { return w * h; }();",
        "struct Size { int w, h; };",
    ),
    "template-lambda": ("int v = []<class T>(T x) { return 2 * x; }(50);", ""),
    "no-unique-address": (
        "Box b{100, {}}; int v = b.count;",
        "struct Tag {}; struct Box { int count; [[no_unique_address]] Tag tag; };",
    ),
    "constant-evaluated": (
        "int v = size(n);",
        "constexpr int size(int) { return std::is_constant_evaluated() ? 7 : 100; }",
    ),
    "reversed-comparison": (
        "int v = 1 < Key{2} && 2 == Key{2} && !(3 <= Key{2}) ? 100 : 7;",
        """struct Key { int k; bool operator==(int o) const { return k == o; }
             auto operator<=>(int o) const { return k <=> o; } };""",
    ),
    "defaulted-equality": (
        "int v = Key{1, 2} != Key{1, 3} && Key{1, 2} == Key{1, 2} ? 100 : 7;",
        "struct Key { int a, b; bool operator==(const Key &) const = default; };",
    ),
    "defaulted-order": (
        "int v = Key{1, 2} < Key{1, 3} ? 100 : 7;",
        "struct Key { int a, b; auto operator<=>(const Key &) const = default; };",
    ),
    "using-enum": ("using enum Size; int v = (int)big;", "enum class Size { big = 100 };"),
    "requires-expression": ("int v = requires { n + 1; } ? 100 : 7;", ""),
    "concept-as-value": ("int v = std::integral<int> ? 100 : 7;", ""),
    "likely": ("int v = 7; if (v < 9) [[likely]] v = 100;", ""),
    "bit": ("int v = std::bit_ceil(33u) + std::bit_floor(63u) + std::popcount(15u);", ""),
    "variant": ("std::variant<float, int> s = 1.f; s = 100; int v = std::get<int>(s);", ""),
    "visit": (
        """std::variant<char, int> s = 3;
int v = std::visit([](auto x) { return 25 * sizeof x; }, s);""",
        "",
    ),
    "iota": ("int v = 0; for (int k : std::views::iota(0, 4)) v += 25;", ""),
    "take": ("int v = (std::views::iota(0) | std::views::take(100)).size();", ""),
    "subspan": ("std::vector<int> xs(128); int v = std::span(xs).subspan(28).size();", ""),
    "string-view": ('int v = 25 * std::string_view("four").size();', ""),
    "minmax": ("auto [low, high] = std::minmax(100, 7); int v = high;", ""),
    "copy-backward": (
        "int a[] = {100, 7}; std::copy_backward(a, a + 1, a + 2); int v = a[1];",
        "",
    ),
    "mixed-signs": ("int v = std::cmp_less(-1, 1u) && std::cmp_equal(2l, 2u) ? 100 : 7;", ""),
    "construct-at": ("int v = 7; std::construct_at(&v, 100);", ""),
    "async": ("int v = std::async([] { return 100; }).get();", ""),
}
ARRAYS = "int a[2] = {0, n}, b[2] = {n};"
SPAN = INCLUDES + "__global__ void k(std::span<int> s) { s[threadIdx.x] = 0; }"
LAUNCHER = """#include <span>
__global__ void k(int *d, int n) { int i = blockIdx.x * 64 + threadIdx.x; if (i %s n) d[i] = 0; }
void run(std::span<int> s) { k<<<(s.size() + 63) / 64, 64>>>(s.data(), s.size()); }
"""
CASES = {
    **{
        f"{name}-{kind}": (outcome, host(f"{body} at<<<1, 1>>>(d, v{less});", INCLUDES + before))
        for name, (body, before) in HUNDREDS.items()
        for kind, outcome, less in (("last", "safe", " - 1"), ("past", OVERRUN, ""))
    },
    **{
        f"overwritten-{call.partition('(')[0]}": (
            "unknown",
            host(f"{ARRAYS} std::{call}; at<<<1, 1>>>(d, a[0]);", INCLUDES),
        )
        for call in (
            "rotate(a, a + 1, a + 2)",
            "swap_ranges(b, b + 2, a)",
            "reverse_copy(b, b + 2, a)",
            "make_heap(a, a + 2)",
            "next_permutation(a, a + 2)",
            "ranges::sort(a)",
        )
    },
    "zeroed-run-time-array": (
        "warning grid-overrun",
        host("int h[n] = {0}; h[0] = n; at<<<1, 1>>>(d, n);"),
    ),
    "run-time-array-keeps-no-values": ("unknown", host("int h[n] = {100}; at<<<1, 1>>>(d, h[0]);")),
    "span-fits": ("safe", host("k<<<1, 100>>>({d, 100});", SPAN)),
    "span-overrun": (OVERRUN, host("k<<<1, 101>>>({d, 100});", SPAN)),
    "span-longer-than-its-buffer": (OVERRUN, host("k<<<1, 101>>>({d, 200});", SPAN)),
    "span-shorter-than-its-buffer": ("unknown", host("k<<<1, 100>>>({d, 50});", SPAN)),
    "span-of-a-caller": ("safe", LAUNCHER % "<"),
    "span-of-a-caller-overrun": ("warning grid-overrun", LAUNCHER % "<="),
    "span-over-a-callers-pointer": (
        "unknown",
        SPAN + "\nvoid run(int *p, int n) { if (n <= 64) k<<<1, n>>>({p, (size_t)n}); }",
    ),
    "span-loop": ("safe", device("for (int &x : std::span(d, 100)) x = 0;", INCLUDES)),
    "span-loop-overrun": (OVERRUN, device("for (int &x : std::span(d, 101)) x = 0;", INCLUDES)),
}
outcomes = batch(CASES)


@pytest.mark.parametrize("name", CASES)
def test_outcome(outcomes, name):
    assert outcomes[name] == CASES[name][0]
