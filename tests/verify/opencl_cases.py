"""OpenCL scenarios, right and wrong, with the status that each must get on any device."""

from verify.scenarios import address, buffer, case, null, overrun, pointer, scalar

from launchlint.facts.scenario import Datum, Fault

YES, NO = "confirmed", "not-reproduced"
REJECTED = Fault("rejected")


def kernel(body, parameters="global float *a, global float *b, int n"):
    return f"kernel void k({parameters}) {{ int i = get_global_id(0); {body} }}"


def pair(status, body, fault, reach=(0, 512), **more):
    """128 work-items over two buffers of 100 floats."""
    buffers = [buffer("a", 400, reach), buffer("b", 400, (0, 512))]
    launch = {"grid": (128,), "block": (64,), **more}
    return case(
        status, kernel(body), fault, buffers, [pointer(0), pointer(1), scalar(100)], **launch
    )


def local_argument(status, size):
    source = """
    float left(__local const float *tile, int t) { return tile[63 - t]; }
    __kernel void k(__global float *out, __local float *tile) {
        __local int first;
        int t = get_local_id(0);
        if (t == 0) first = 1;
        tile[t] = t;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0)] = left(tile, t) + first;
    }"""
    buffers = [buffer("out", 512, (0, 512)), buffer("tile", size, (0, 260), "shared", dynamic=True)]
    arguments = [pointer(0), pointer(1)]
    return case(status, source, overrun(1, size), buffers, arguments, grid=(128,), block=(64,))


def local_array(status, index):
    source = f"""
    __kernel void other(__global int *p) {{ __local int mine[4]; mine[0] = 1; p[0] = mine[0]; }}
    __kernel __attribute__((reqd_work_group_size(64, 1, 1))) void k(__global float *out) {{
        volatile __local float spare[8][2], tile[32 * 2] __attribute__((aligned(16)));
        __local volatile float *alias = tile;
        int t = get_local_id(0);
        tile[t] = spare[0][0] = 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0)] = alias[{index}];
    }}"""
    buffers = [buffer("out", 512, (0, 512)), buffer("tile", 256, (0, 260), "shared", symbol="tile")]
    launch = {"grid": (128,), "block": (64,), "witness_block": (1, 0, 0)}
    return case(status, source, overrun(1, 256), buffers, [pointer(0)], **launch)


def private_array(status, trips):
    body = f"float own[4]; for (int j = 0; j < {trips}; j++) own[j] = j; out[i] = own[1];"
    buffers = [buffer("out", 512, (0, 512)), buffer("own", 16, (0, 20), "private")]
    source = kernel(body, "global float *out")
    return case(status, source, overrun(1, 16), buffers, [pointer(0)], grid=(128,), block=(64,))


def constant_array(status, index):
    table = "#define TWO 2\n__constant int weights[][TWO] = {{1, 2}, {3, 4}};\n"
    helper = "int weight(int i) { return weights[i][1]; }\n"
    source = table + helper + kernel(f"out[i] = weight({index});", "global int *out")
    weights = buffer("weights", 16, (0, 24), "constant", symbol="weights")
    buffers = [buffer("out", 12, (0, 12)), weights]
    return case(status, source, overrun(1, 20), buffers, [pointer(0)], grid=(3,))


def host_pointer(status, value):
    source = "typedef struct { int n; global int *items; } S;\n" + kernel(
        f"out[i] = {value};", "global const S *s, global int *out"
    )
    buffers = [
        buffer("s", 16, (0, 16), data=(Datum(0, 4, 4), address(2, at=8))),
        buffer("out", 16, (0, 16)),
        buffer("items", 16, (0, 16), "host"),
    ]
    fault = Fault("bad-pointer", 2, 0, 4)
    return case(status, source, fault, buffers, [pointer(0), pointer(1)], grid=(4,))


GUARDED = "if (i < n) a[i] = b[i] + 1;"
HOST_POINTER_FOLLOWED = host_pointer(YES, "s->items[i]")
EMPTY_GROUP = pair(YES, GUARDED, REJECTED, grid=(0,), block=(0,))
CASES = {
    "private array": private_array(YES, 5),
    "private array that fits": private_array(NO, 4),
    "write past the end": pair(YES, "a[i] = 1;", overrun(0, 400), says="canary after `a`"),
    "write before the start": pair(YES, "a[i - 1] = 1;", overrun(0, -4), (-4, 508)),
    "read past the end": pair(YES, "b[i] = a[i] * 2;", overrun(0, 400), says="results changed"),
    "read times unknown data": pair(YES, "b[i] = (int)a[i] * (int)(b[i] * 2);", overrun(0, 400)),
    "far write, reach unknown": pair(YES, "a[i * 9000] = 1;", overrun(0, 36000 * 127), None),
    "loaded index": pair(
        YES, "a[as_int(b[i]) & 127] = 1;", overrun(0, 400, loaded=True), says="0xFF"
    ),
    "wrong overrun": pair(NO, GUARDED, overrun(0, 400)),
    "overrun of another buffer": pair(NO, "b[i] = 1; if (i < n) a[i] = 1;", overrun(0, 400)),
    "overrun at the other end": pair(NO, "a[i] = 1;", overrun(0, -4)),
    "control is not clean": pair("inconclusive", "a[i * 2] = 1;", overrun(0, 400), says="control"),
    "does not compile": pair("inconclusive", "nope();", overrun(0, 400), says="did not compile"),
    "too large": pair("skipped", GUARDED, overrun(0, 1 << 40), says="too large"),
    "printf": pair(YES, 'printf("%d", i); a[i] = 1;', overrun(0, 400)),
    "build options": pair(YES, "a[i + SHIFT] = 1;", overrun(0, 400), options="-DSHIFT=0 -I inc"),
    "global offset": pair(YES, "a[i] = 1;", overrun(0, 400), grid=(64,), global_offset=(64,)),
    "local argument": local_argument(YES, 252),
    "wrong local argument": local_argument(NO, 256),
    "local array read": local_array(YES, "t + get_group_id(0)"),
    "wrong local array": local_array(NO, "t"),
    "constant array": constant_array(YES, "i"),
    "wrong constant array": constant_array(NO, "i % 2"),
    "host pointer never followed": host_pointer(NO, "s->n"),
    "null pointer": case(
        YES, kernel("a[i] = 1;", "global int *a"), Fault("bad-pointer"), [], [null()], grid=(4,)
    ),
    "unwritten tail": pair(YES, GUARDED, Fault("unwritten", 0, 256, 144), grid=(64,)),
    "wrong unwritten": pair(NO, "if (i < n) a[i] += b[i];", Fault("unwritten", 0, 256, 144)),
    "nothing is ever written": pair("inconclusive", "", Fault("unwritten", 0, 256, 144)),
    "not divisible": pair(YES, GUARDED, REJECTED, grid=(100,), says="CL_INVALID_WORK_GROUP_SIZE"),
    "work_dim": pair(YES, GUARDED, REJECTED, work_dim=300, says="CL_INVALID_WORK_DIMENSION"),
    "group too large": pair(YES, GUARDED, REJECTED, grid=(1 << 14,), block=(1 << 14,)),
    "required group": local_array(YES, "t")._replace(
        fault=REJECTED, launch={"grid": (128,), "block": (128,), "required_block": (64, 1, 1)}
    ),
    "argument size": pair(YES, GUARDED, REJECTED, says="CL_INVALID_ARG_SIZE")._replace(
        arguments=(pointer(0), pointer(1), scalar(100, given_size=8))
    ),
    "argument unset": pair(YES, GUARDED, REJECTED, says="CL_INVALID_KERNEL_ARGS")._replace(
        arguments=(pointer(0), pointer(1), scalar(100, given_size=0))
    ),
    "wrong rejection": pair(NO, GUARDED, REJECTED),
    "copy too long": case(YES, "", Fault("copy", 0, 0, 404), [buffer("a", 400)], []),
    "wrong copy": case(NO, "", Fault("copy", 0, 0, 400, True), [buffer("a", 400)], []),
}
ENDLESS = pair(
    "inconclusive", "while (((volatile global float *)b)[0] < 9) a[0]++;", overrun(0, 400)
)
