"""The facts that the engine records for a program."""

from engine.traces import shown, trace_of

AT = "__global__ void at(int *d, int i) { d[i] = 0; }\n"


def main(body, before=""):
    start = "int *d; cudaMalloc(&d, 400); int n = atoi(argv[1]);"
    return f"#include <cstdlib>\n{AT}{before}\nint main(int, char **argv) {{\n{start}\n{body}\n}}"


def offsets(trace):
    return [shown(*(access.offset for access in launch.accesses)) for launch in trace.launches]


def test_a_launch_carries_the_hosts_values_into_one_thread(tmp_path):
    kernel = """__global__ void fill(int *out, int count) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < count) out[i] = 1;
    }"""
    trace = trace_of(tmp_path, main("fill<<<dim3(n, 2), 64, 16>>>(d, n);", kernel))
    [launch], [reservation] = trace.launches, trace.reservations
    [access] = launch.accesses
    assert (reservation.buffer.name, reservation.buffer.space) == ("d", "device")
    assert shown(*launch.grid, *launch.block, launch.shared) == (
        "n",
        "2",
        "1",
        "64",
        "1",
        "1",
        "16",
    )
    index = launch.block_index[0] * 64 + launch.thread_index[0]
    assert (access.buffer, access.write, access.pointer) == (reservation.buffer, True, "out")
    assert (access.offset, access.guard) == (index * 4, (index < launch.grid[0],))
    assert shown(access.size, access.extent) == ("4", "400")
    assert (launch.doubts, launch.looped, trace.misses) == ((), False, ())


def test_a_copy_records_both_sides(tmp_path):
    body = "int h[8]; cudaMemcpy(d + 2, h, sizeof h, cudaMemcpyHostToDevice);"
    [copy] = trace_of(tmp_path, main(body)).transfers
    assert (copy.stated_target, copy.stated_source) == ("device", "host")
    assert (copy.target.buffer.name, copy.source.buffer.name) == ("d", "h")
    assert shown(copy.width, copy.target.offset, copy.source.extent) == ("32", "8", "32")


def test_a_summarised_loop_leaves_the_facts_of_its_last_pass_only(tmp_path):
    body = (
        "int j = 0; for (int i = 0; i < n; i++) { at<<<1, 1>>>(d, j); j += 3; } at<<<1, 1>>>(d, 7);"
    )
    trace = trace_of(tmp_path, main(body))
    assert offsets(trace) == [("12*trip",), ("28",)]
    assert [launch.looped for launch in trace.launches] == [True, False]


def test_an_unrolled_loop_leaves_one_launch_a_trip(tmp_path):
    trace = trace_of(tmp_path, main("for (int i = 8; i > 1; i /= 2) at<<<1, 1>>>(d, i);"))
    assert offsets(trace) == [("32",), ("16",), ("8",)]
    assert not any(launch.looped for launch in trace.launches)


def test_a_kernel_runs_again_only_if_what_it_gets_has_changed(tmp_path):
    go = "void go(int *d, int i) { at<<<1, 1>>>(d, i); }"
    first, same, other = trace_of(tmp_path, main("go(d, 1); go(d, 1); go(d, 2);", go)).launches
    assert same.accesses is first.accesses
    assert shown(other.accesses[0].offset) == ("8",)


def test_a_global_that_a_kernel_names_first_is_initialised_outside_it(tmp_path):
    before = "__device__ int where = 5; __global__ void k(int *d) { d[where] = 0; }"
    [launch] = trace_of(tmp_path, main("k<<<1, 1>>>(d);", before)).launches
    assert [(a.buffer.name, str(a.offset)) for a in launch.accesses] == [
        ("where", "0"),
        ("d", "20"),
    ]


def test_a_costly_host_call_is_undone(tmp_path):
    slow = f"void slow(int *p) {{ malloc(7); {'*p = 1;' * 1300} }}"
    trace = trace_of(tmp_path, main("int i = 0; slow(&i); at<<<1, 1>>>(d, i);", slow))
    assert shown(*(made.size for made in trace.reservations)) == ("400",)
    assert trace.launches[0].accesses[0].offset.mentions("opaque")


def test_a_costly_device_call_keeps_its_accesses(tmp_path):
    slow = f"__device__ void slow(int *d) {{ int x; d[1] = 0; {'x = 1;' * 4100} d[2] = 0; }}"
    kernel = "__global__ void k(int *d) { slow(d); d[3] = 0; }"
    trace = trace_of(tmp_path, main("k<<<1, 1>>>(d);", slow + kernel))
    assert offsets(trace) == [("4", "12")]
    assert trace.launches[0].doubts[0].message == "`slow` is too long to follow"
