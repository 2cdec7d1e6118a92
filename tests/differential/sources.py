"""Prints a program as the files of a CUDA or OpenCL project."""

from differential.expressions import Pointer
from differential.statements import indented


def files(program):
    """File name -> text."""
    write = _cuda_files if program.launch.api == "cuda" else _opencl_files
    return {name: "\n".join(lines) + "\n" for name, lines in write(program).items()}


def launch_lines(launch):
    if launch.launcher:
        return [f"run({_listed(launch.launcher)});"]
    return _cuda_launch(launch) if launch.api == "cuda" else _opencl_launch(launch)


def _listed(values):
    return ", ".join(map(str, values))


def _bytes(buffer):
    return f"{buffer.length.operand()} * sizeof({buffer.element})"


def allocation(program, buffer):
    return _allocation(program, f"d_{buffer.name}", buffer.element, _bytes(buffer))


def _allocation(program, name, element, size):
    if program.launch.api == "opencl":
        return f"{name} = clCreateBuffer(context, CL_MEM_READ_WRITE, {size}, NULL, NULL);"
    if program.allocator:
        return f"{name} = ({element} *)reserve({size});"
    return f"cudaMalloc(&{name}, {size});"


def _buffers(program):
    made = [(f"d_{b.name}", b.element, _bytes(b)) for b in program.buffers if b.allocated]
    record = program.record
    if record and record.buffer.space == "global":
        made.append(("d_cells", "struct Cell", f"{record.count} * sizeof(struct Cell)"))
    lines = []
    for name, element, size in made:
        kind = f"{element} *" if program.launch.api == "cuda" else "cl_mem "
        lines += [f"{kind}{name};", _allocation(program, name, element, size)]
    return lines


def _struct(record):
    if not record:
        return []
    beside = f"[{record.neighbours}]" * (record.neighbours > 1)
    members = f"before{beside}, items[{record.buffer.length}], after{beside}"
    return [f"struct Cell {{ {record.buffer.element} {members}; }};"]


def _scale(scales):
    if not scales:
        return []
    low, high = scales
    if low == high:
        return [f"int scale = {low};"]
    return [
        "if (argc < 3) return 1;",
        "int scale = atoi(argv[2]);",
        f"if (scale < {low} || scale > {high}) return 1;",
    ]


def _main(program, setup):
    low, high = program.inputs[0], program.inputs[-1]
    size = [f"int n = {low};"]
    if low != high:
        size = [
            "if (argc < 2) return 1;",
            "int n = atoi(argv[1]);",
            f"if (n < {low} || n > {high}) return 1;",
        ]
    opening = ["    " + line for line in size + _scale(program.scales) + setup]
    body = [*opening, *indented(program.host), "    return 0;"]
    helpers = [line for each in program.host_helpers for line in each.lines("static ")]
    launch = program.launch
    if launch.launcher:
        parameters = _listed(each.declaration() for each in launch.launcher)
        helpers += [f"static void run({parameters}) {{", f"    {_cuda_launch(launch)[0]}", "}"]
    return [*helpers, "int main(int argc, char **argv) {", *body, "}"]


def _device_code(program, helper_qualifier, kernel_qualifier, tile):
    helpers = [line for each in program.helpers for line in each.lines(helper_qualifier)]
    head, *body = program.launch.kernel.lines(kernel_qualifier)
    return [*_struct(program.record), *helpers, head, *([f"    {tile};"] if tile else []), *body]


def _cuda_launch(launch):
    shape = f"dim3({_listed(launch.grid)}), dim3({_listed(launch.block)})"
    if len(launch.grid) == 1:
        shape = f"{launch.grid[0]}, {launch.block[0]}"
    if launch.dynamic_tile:
        shape += f", {_bytes(launch.tile)}"
    return [f"work<<<{shape}>>>({_listed(launch.arguments)});"]


_CUDA_HELPERS = [
    "static void *reserve(size_t bytes) { void *made; cudaMalloc(&made, bytes); return made; }",
    "static void release(void *buffer) { if (buffer) cudaFree(buffer); }",
]


def _cuda_files(program):
    launch, tile = program.launch, None
    if launch.dynamic_tile:
        tile = f"extern __shared__ {launch.tile.element} tile[]"
    elif launch.tile:
        tile = f"__shared__ {launch.tile.element} tile[{launch.tile.length}]"
    device = _device_code(program, "__device__ ", "__global__ ", tile)
    includes = ["#include <cuda_runtime.h>", "#include <stdlib.h>"]
    return {"main.cu": [*includes, *device, *_CUDA_HELPERS, *_main(program, _buffers(program))]}


def _opencl_launch(launch):
    lines = []
    parameters = launch.kernel.parameters
    for slot, (parameter, value) in enumerate(zip(parameters, launch.arguments, strict=True)):
        if parameter.name == "tile":
            lines.append(f"clSetKernelArg(kernel, {slot}, {_bytes(launch.tile)}, NULL);")
            continue
        kind = "cl_mem" if isinstance(parameter.type, Pointer) else parameter.type.name
        lines.append(f"{kind} arg{slot} = {value};")
        lines.append(f"clSetKernelArg(kernel, {slot}, sizeof({kind}), &arg{slot});")
    items = [groups * size for groups, size in zip(launch.grid, launch.block, strict=True)]
    lines.append(f"size_t global_size[] = {{{_listed(items)}}};")
    lines.append(f"size_t local_size[] = {{{_listed(launch.block)}}};")
    if any(launch.offset):
        lines.append(f"size_t offset[] = {{{_listed(launch.offset)}}};")
    shape = f"{len(items)}, {'offset' if any(launch.offset) else 'NULL'}, global_size, local_size"
    return [*lines, f"clEnqueueNDRangeKernel(queue, kernel, {shape}, 0, NULL, NULL);"]


_READ_KERNEL_FILE = [
    'FILE *file = fopen("work.cl", "rb");',
    "if (!file) return 1;",
    "fseek(file, 0, SEEK_END);",
    "long length = ftell(file);",
    "rewind(file);",
    "char *text = (char *)malloc(length + 1);",
    "fread(text, 1, length, file);",
    "text[length] = 0;",
    "fclose(file);",
    "const char *source = text;",
]
_BUILD_KERNEL = [
    "cl_platform_id platform;",
    "cl_device_id device;",
    "clGetPlatformIDs(1, &platform, NULL);",
    "clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL);",
    "cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);",
    "cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);",
    "cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);",
    "clBuildProgram(program, 1, &device, NULL, NULL, NULL);",
    'cl_kernel kernel = clCreateKernel(program, "work", NULL);',
]


def _opencl_files(program):
    launch, tile = program.launch, None
    if launch.tile and not launch.dynamic_tile:
        tile = f"__local {launch.tile.element} tile[{launch.tile.length}]"
    device = _device_code(program, "", "__kernel ", tile)
    setup = _BUILD_KERNEL + _buffers(program)
    includes = ["#include <CL/cl.h>", "#include <stdio.h>", "#include <stdlib.h>"]
    includes += _struct(program.record)
    if not program.embedded:
        return {"main.c": includes + _main(program, _READ_KERNEL_FILE + setup), "work.cl": device}
    text = ["static const char *source =", *(f'    "{line}\\n"' for line in device), ";"]
    return {"main.c": includes + text + _main(program, setup)}
