"""Each program's kernel must compile alone, and the marked host code must be left behind."""

import pytest

from launchlint.frontend.clang.request import ParseRequest
from launchlint.frontend.unit import lower
from launchlint.source.files import Files
from launchlint.verify.excerpt.cutting import cut_kernel
from launchlint.verify.excerpt.request import ExcerptError, Request

PROGRAMS = {
    "types, constants and helpers": """
        #include <vector>
        typedef struct { int n; } Count;
        struct Pair { float a, b; } __attribute__((packed));
        enum { FIRST = 1, SECOND };
        const int WIDTH = 4, HEIGHT = WIDTH * 2;
        constexpr int twice(int n) { return 2 * n; }
        __device__ int late(int n);
        std::vector<int> LEFT_BEHIND;
        void sum() { LEFT_BEHIND.clear(); }
        __global__ void k(Count c, Pair *p) {
            static_assert(alignof(Pair) == 1);
            int sum = late(twice(SECOND) + HEIGHT);
            p[c.n].a = sum;
        }
        __device__ int late(int n) { return n; }
        int main() { sum(); }""",
    "a host constant with a parameter's name": """
        #include <cstdlib>
        const int n = atoi("LEFT_BEHIND");
        __global__ void k(int *p, int n) { p[n] = 0; }""",
    "macros": """
        #define LEFT_BEHIND 1
        #define SIZE 1
        constexpr int first = SIZE;
        #undef SIZE
        #define SIZE \\
            2
        #define step 9
        #undef step
        #define HELPER(name) __device__ int get_##name() { return SIZE; }
        #define CALL(name) get_##name()
        HELPER(size)
        __global__ void k(int *p, int step) {
            static_assert(first == 1 && SIZE == 2 && FROM_FLAG == 3);
            p[step] = CALL(size);
        }""",
    "conditionals": """
        #ifdef __CUDA_ARCH__
        __device__ int side() { return 1; }
        #else
        int side() { return LEFT_BEHIND; }
        #endif
        #if FROM_FLAG == 3
        __global__ void k(int *p)
        #else
        __global__ void k(LEFT_BEHIND *p)
        #endif
        {
        #pragma unroll
            for (int i = 0; i < 2; i++) p[i] = side();
        }""",
    "a class with host members": """
        #include <string>
        #include <vector>
        template <class T> struct View {
            View(std::vector<T> &LEFT_BEHIND) : data(LEFT_BEHIND.data()) {}
            __device__ T &operator[](int i) const;
            T *data;
        };
        template <class T> __device__ T &View<T>::operator[](int i) const { return data[i]; }
        class Grid {
        public:
            explicit Grid(const std::string &LEFT_BEHIND);
            ~Grid() { cudaFree(cells.data); }
            __host__ __device__ int at(int i) const;
            friend void show(const std::string &LEFT_BEHIND);
            static constexpr int rows = 2;
        private:
            std::string title;
            View<int> cells;
        };
        __host__ __device__ int Grid::at(int i) const { return cells[i * rows]; }
        __global__ void k(const Grid *g, int *p) { *p = g->at(1); }""",
    "operators and namespaces": """
        #include <cmath>
        #include <iostream>
        using namespace std;
        namespace unused { int LEFT_BEHIND; }
        using namespace unused;
        namespace maths::vectors {}
        using namespace maths::vectors;
        namespace maths::vectors {
        inline __device__ float2 operator+(float2 a, float2 b) { return {a.x + b.x, a.y + b.y}; }
        inline __device__ int3 operator+(int3 a, int3 LEFT_BEHIND) { return a; }
        }
        __global__ void k(float *p) { *p = sqrt(max((make_float2(1, 2) + float2()).x, 0.f)); }
        """,
    "overloads and other kernels": """
        __global__ void total(int *LEFT_BEHIND) {}
        __global__ void k(float *LEFT_BEHIND) {}
        extern "C" { __device__ int one() { return 1; } }
        __global__ void k(int *p) { int total = one(); *p = total; }""",
    "packing": """
        #pragma pack(push, 1)
        struct Tight { char c; int n; };
        #pragma pack(pop)
        struct Loose { char c; int n; };
        __global__ void k(Tight t, Loose l) { static_assert(sizeof t == 5 && sizeof l == 8); }""",
    "text that is not ASCII": """
        // Größe, размер
        __device__ int one() { return 1; } /* ещё */
        __global__ void k(int *p) { *p = one(); }""",
    "tensor accessors": """
        #include <ATen/ATen.h>
        __global__ void k(at::PackedTensorAccessor32<float, 2> t) { t[0][t.size(1) - 1] = 1; }""",
}


def cut(folder, source, kernel="k", marker="__global__ void k("):
    path = folder / "main.cu"
    path.write_text(source, encoding="utf-8")
    live = source.replace("__global__ void k(LEFT_BEHIND", "")
    line = live[: live.rindex(marker)].count("\n") + 1
    flags = ((str(folder / "inc"),), ("FROM_FLAG=3",))
    return cut_kernel(Request(str(path), kernel, str(path), line, *flags))


def entry_of(excerpt):
    from launchlint.verify.devices.nvrtc import compile_kernel

    assert "LEFT_BEHIND" not in excerpt.text
    return compile_kernel(excerpt.text, excerpt.kernel, 80).entry


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_excerpt_compiles_alone(name, nvrtc, tmp_path):
    assert entry_of(cut(tmp_path, PROGRAMS[name])).startswith("_Z1k")


def test_project_headers_are_taken_in(nvrtc, tmp_path):
    (tmp_path / "inc").mkdir()
    (tmp_path / "inc" / "types.h").write_text("#pragma once\ntypedef Base Index;\n")
    (tmp_path / "inc" / "table.inc").write_text("1, 2, 3")
    source = """typedef int Base;
        #include <types.h>
        #include "types.h"
        __constant__ Index table[] = {
        #include "table.inc"
        };
        __global__ void k(Index *p) { static_assert(sizeof table == 12); *p = table[1]; }"""
    excerpt = cut(tmp_path, source)
    assert "#include" not in excerpt.text
    assert entry_of(excerpt) == "_Z1kPi"


def test_a_specialisation_keeps_its_primary_template(nvrtc, tmp_path):
    source = """template <class T> __global__ void k(T *p) {}
        template <> __global__ void k<int>(int *p) { *p = 1; }
        template __global__ void k<float>(float *LEFT_BEHIND);"""
    excerpt = cut(tmp_path, source, "k<int>", "k<int>")
    assert "*p = 1" in excerpt.text
    assert entry_of(excerpt) == "_Z1kIiEvPT_"


def test_a_kernel_that_a_macro_defines(nvrtc, tmp_path):
    source = """#define FILL(name, T) __global__ void fill_##name(T *p) { *p = 1; }
        FILL(ints, int)
        FILL(LEFT_BEHIND, float)"""
    assert entry_of(cut(tmp_path, source, "fill_ints", "FILL(ints")) == "_Z9fill_intsPi"


@pytest.mark.parametrize(
    "launch",
    [
        "k<Mode::fancy><<<1, 1>>>(p, [=] __device__(int i) { return p[i] + n; });",
        "through(p, Twice<short, 2>{}, 1.5f);",
    ],
)
def test_template_arguments_that_a_display_name_abbreviates(launch, nvrtc, tmp_path):
    path = tmp_path / "main.cu"
    path.write_text(
        """namespace { enum class Mode { plain, fancy }; }
        template <class T, int N> struct Twice { __device__ T operator()(T i) { return N * i; } };
        template <Mode M, class F, class... A> __global__ void k(int *p, F f, A... a) { *p = f(1); }
        template <class... A> void through(A... a) { k<Mode::plain><<<1, 1>>>(a...); }
        void host(int *p, int n) { """
        + f"{launch} }}"
    )
    functions = lower(ParseRequest(str(path), "cuda"), Files()).functions.values()
    (k,) = (function for function in functions if function.kernel)
    excerpt = cut_kernel(Request(str(path), k.display, k.span.path, k.span.line, key=k.key))
    assert entry_of(excerpt).startswith("_Z1kI")


def test_a_kernel_that_is_not_there(tmp_path):
    with pytest.raises(ExcerptError, match="no kernel `k`"):
        cut(tmp_path, "// __global__ void k(")
