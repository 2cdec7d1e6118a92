/* The CUDA driver API, under its unversioned names. */
#pragma once
#define __cuda_cuda_h__
#include <driver_types.h>
#include <stdint.h>
#include <stdlib.h>

#ifndef CUDA_VERSION
#define CUDA_VERSION 12040
#endif
#define CUDAAPI
#define CUDA_CB

typedef unsigned long long CUdeviceptr, CUtexObject, CUsurfObject, CUmemGenericAllocationHandle;
typedef uint32_t cuuint32_t;
typedef uint64_t cuuint64_t;
typedef int CUdevice;
typedef struct CUctx_st *CUcontext;
typedef struct CUmod_st *CUmodule;
typedef struct CUfunc_st *CUfunction;
typedef struct CUstream_st *CUstream;
typedef struct CUevent_st *CUevent;
typedef struct CUarray_st *CUarray;
typedef struct CUlinkState_st *CUlinkState;
typedef struct CUuuid_st CUuuid;
typedef struct CUctxCreateParams_st { void *execAffinityParams; int numExecAffinityParams; void *cigParams; } CUctxCreateParams;
typedef struct __align__(64) { cuuint64_t opaque[16]; } CUtensorMap;

#define __LL_DRIVER_ENUM(name, ...) typedef enum name##_enum { __VA_ARGS__ } name;

typedef enum cudaError_enum {
  CUDA_SUCCESS, CUDA_ERROR_INVALID_VALUE, CUDA_ERROR_OUT_OF_MEMORY, CUDA_ERROR_NOT_INITIALIZED,
  CUDA_ERROR_DEINITIALIZED, CUDA_ERROR_NO_DEVICE = 100, CUDA_ERROR_INVALID_DEVICE,
  CUDA_ERROR_INVALID_IMAGE = 200, CUDA_ERROR_INVALID_CONTEXT, CUDA_ERROR_FILE_NOT_FOUND = 301,
  CUDA_ERROR_INVALID_HANDLE = 400, CUDA_ERROR_NOT_FOUND = 500, CUDA_ERROR_NOT_READY = 600,
  CUDA_ERROR_ILLEGAL_ADDRESS = 700, CUDA_ERROR_ASSERT = 710, CUDA_ERROR_LAUNCH_FAILED = 719,
  CUDA_ERROR_NOT_SUPPORTED = 801,
  CUDA_ERROR_UNKNOWN = 999
} CUresult;

#define __LL_DEVICE(name) CU_DEVICE_ATTRIBUTE_##name
__LL_DRIVER_ENUM(CUdevice_attribute, __LL_DEVICE(MAX_THREADS_PER_BLOCK) = 1, __LL_DEVICE(MAX_BLOCK_DIM_X),
  __LL_DEVICE(MAX_BLOCK_DIM_Y), __LL_DEVICE(MAX_BLOCK_DIM_Z), __LL_DEVICE(MAX_GRID_DIM_X),
  __LL_DEVICE(MAX_GRID_DIM_Y), __LL_DEVICE(MAX_GRID_DIM_Z), __LL_DEVICE(MAX_SHARED_MEMORY_PER_BLOCK),
  __LL_DEVICE(TOTAL_CONSTANT_MEMORY), __LL_DEVICE(WARP_SIZE), __LL_DEVICE(MAX_PITCH),
  __LL_DEVICE(MAX_REGISTERS_PER_BLOCK), __LL_DEVICE(CLOCK_RATE), __LL_DEVICE(TEXTURE_ALIGNMENT),
  __LL_DEVICE(GPU_OVERLAP), __LL_DEVICE(MULTIPROCESSOR_COUNT), __LL_DEVICE(KERNEL_EXEC_TIMEOUT),
  __LL_DEVICE(INTEGRATED), __LL_DEVICE(CAN_MAP_HOST_MEMORY), __LL_DEVICE(COMPUTE_MODE),
  __LL_DEVICE(MEMORY_CLOCK_RATE) = 36, __LL_DEVICE(GLOBAL_MEMORY_BUS_WIDTH), __LL_DEVICE(L2_CACHE_SIZE),
  __LL_DEVICE(MAX_THREADS_PER_MULTIPROCESSOR), __LL_DEVICE(ASYNC_ENGINE_COUNT),
  __LL_DEVICE(UNIFIED_ADDRESSING), __LL_DEVICE(COMPUTE_CAPABILITY_MAJOR) = 75,
  __LL_DEVICE(COMPUTE_CAPABILITY_MINOR), __LL_DEVICE(MAX_SHARED_MEMORY_PER_MULTIPROCESSOR) = 81,
  __LL_DEVICE(MANAGED_MEMORY) = 83, __LL_DEVICE(COOPERATIVE_LAUNCH) = 95,
  __LL_DEVICE(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN) = 97,
  __LL_DEVICE(VIRTUAL_ADDRESS_MANAGEMENT_SUPPORTED) = 102,
  __LL_DEVICE(VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED) = 102, __LL_DEVICE(GENERIC_COMPRESSION_SUPPORTED) = 107)
__LL_DRIVER_ENUM(CUfunction_attribute, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
  CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES,
  CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, CU_FUNC_ATTRIBUTE_NUM_REGS,
  CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT)
__LL_DRIVER_ENUM(CUmemorytype, CU_MEMORYTYPE_HOST = 1, CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_ARRAY,
  CU_MEMORYTYPE_UNIFIED)
__LL_DRIVER_ENUM(CUcomputemode, CU_COMPUTEMODE_DEFAULT, CU_COMPUTEMODE_PROHIBITED = 2)
__LL_DRIVER_ENUM(CUctx_flags, CU_CTX_SCHED_AUTO, CU_CTX_SCHED_SPIN, CU_CTX_SCHED_YIELD,
  CU_CTX_SCHED_BLOCKING_SYNC = 4, CU_CTX_MAP_HOST = 8)
__LL_DRIVER_ENUM(CUstream_flags, CU_STREAM_DEFAULT, CU_STREAM_NON_BLOCKING)
__LL_DRIVER_ENUM(CUevent_flags, CU_EVENT_DEFAULT, CU_EVENT_BLOCKING_SYNC, CU_EVENT_DISABLE_TIMING)
__LL_DRIVER_ENUM(CUmemAttach_flags, CU_MEM_ATTACH_GLOBAL = 1, CU_MEM_ATTACH_HOST, CU_MEM_ATTACH_SINGLE = 4)
__LL_DRIVER_ENUM(CUjit_option, CU_JIT_MAX_REGISTERS, CU_JIT_THREADS_PER_BLOCK, CU_JIT_WALL_TIME,
  CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, CU_JIT_ERROR_LOG_BUFFER,
  CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, CU_JIT_OPTIMIZATION_LEVEL, CU_JIT_LOG_VERBOSE = 12)
__LL_DRIVER_ENUM(CUjitInputType, CU_JIT_INPUT_CUBIN, CU_JIT_INPUT_PTX, CU_JIT_INPUT_FATBINARY,
  CU_JIT_INPUT_OBJECT, CU_JIT_INPUT_LIBRARY)
__LL_DRIVER_ENUM(CUmemAllocationType, CU_MEM_ALLOCATION_TYPE_PINNED = 1)
__LL_DRIVER_ENUM(CUmemAllocationHandleType, CU_MEM_HANDLE_TYPE_NONE, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR)
__LL_DRIVER_ENUM(CUmemLocationType, CU_MEM_LOCATION_TYPE_DEVICE = 1)
__LL_DRIVER_ENUM(CUmemAccess_flags, CU_MEM_ACCESS_FLAGS_PROT_READ = 1, CU_MEM_ACCESS_FLAGS_PROT_READWRITE = 3)
__LL_DRIVER_ENUM(CUmemAllocationGranularity_flags, CU_MEM_ALLOC_GRANULARITY_MINIMUM,
  CU_MEM_ALLOC_GRANULARITY_RECOMMENDED)

#define CU_MEMHOSTALLOC_PORTABLE 1
#define CU_MEMHOSTALLOC_DEVICEMAP 2
#define CU_MEMHOSTALLOC_WRITECOMBINED 4
#define CU_MEMHOSTREGISTER_PORTABLE 1
#define CU_MEMHOSTREGISTER_DEVICEMAP 2
#define CU_LAUNCH_PARAM_END ((void *)0)
#define CU_LAUNCH_PARAM_BUFFER_POINTER ((void *)1)
#define CU_LAUNCH_PARAM_BUFFER_SIZE ((void *)2)

typedef struct CUDA_MEMCPY2D_st {
  size_t srcXInBytes, srcY; CUmemorytype srcMemoryType; const void *srcHost; CUdeviceptr srcDevice;
  CUarray srcArray; size_t srcPitch;
  size_t dstXInBytes, dstY; CUmemorytype dstMemoryType; void *dstHost; CUdeviceptr dstDevice;
  CUarray dstArray; size_t dstPitch;
  size_t WidthInBytes, Height;
} CUDA_MEMCPY2D;
typedef struct CUlaunchAttribute_st { int id; cudaLaunchAttributeValue value; } CUlaunchAttribute;
typedef struct CUlaunchConfig_st {
  unsigned gridDimX, gridDimY, gridDimZ, blockDimX, blockDimY, blockDimZ, sharedMemBytes;
  CUstream hStream; CUlaunchAttribute *attrs; unsigned numAttrs;
} CUlaunchConfig;
typedef struct { CUmemLocationType type; int id; } CUmemLocation;
typedef struct { CUmemLocation location; CUmemAccess_flags flags; } CUmemAccessDesc;
typedef struct {
  CUmemAllocationType type; CUmemAllocationHandleType requestedHandleTypes; CUmemLocation location;
  void *win32HandleMetaData;
  struct { unsigned char compressionType, gpuDirectRDMACapable; unsigned short usage; char reserved[4]; } allocFlags;
} CUmemAllocationProp;

#define __LL_SHAPE unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, CUstream

__LL_BEGIN_C
CUresult cuInit(unsigned), cuDriverGetVersion(int *), cuGetErrorString(CUresult, const char **),
    cuGetErrorName(CUresult, const char **), cuDeviceGet(CUdevice *, int), cuDeviceGetCount(int *),
    cuDeviceGetName(char *, int, CUdevice), cuDeviceTotalMem(size_t *, CUdevice),
    cuDeviceGetAttribute(int *, CUdevice_attribute, CUdevice), cuDeviceGetUuid(CUuuid *, CUdevice),
    cuDeviceComputeCapability(int *, int *, CUdevice), cuDeviceCanAccessPeer(int *, CUdevice, CUdevice),
    cuDevicePrimaryCtxRetain(CUcontext *, CUdevice), cuDevicePrimaryCtxRelease(CUdevice),
    /* CUDA 13 added a parameter. */
    cuCtxCreate(CUcontext *, ...),
    cuCtxDestroy(CUcontext), cuCtxSetCurrent(CUcontext), cuCtxGetCurrent(CUcontext *),
    cuCtxPushCurrent(CUcontext), cuCtxPopCurrent(CUcontext *), cuCtxGetDevice(CUdevice *),
    cuCtxEnablePeerAccess(CUcontext, unsigned),
    cuCtxSynchronize(void), cuStreamCreate(CUstream *, unsigned), cuStreamDestroy(CUstream),
    cuStreamSynchronize(CUstream), cuStreamQuery(CUstream), cuStreamWaitEvent(CUstream, CUevent, unsigned),
    cuEventCreate(CUevent *, unsigned), cuEventRecord(CUevent, CUstream), cuEventSynchronize(CUevent),
    cuEventQuery(CUevent), cuEventElapsedTime(float *, CUevent, CUevent), cuEventDestroy(CUevent);

CUresult cuModuleLoad(CUmodule *, const char *), cuModuleLoadData(CUmodule *, const void *),
    cuModuleLoadDataEx(CUmodule *, const void *, unsigned, CUjit_option *, void **),
    cuModuleLoadFatBinary(CUmodule *, const void *), cuModuleUnload(CUmodule),
    cuModuleGetFunction(CUfunction *, CUmodule, const char *),
    cuModuleGetGlobal(CUdeviceptr *, size_t *, CUmodule, const char *),
    cuLinkCreate(unsigned, CUjit_option *, void **, CUlinkState *),
    cuLinkAddData(CUlinkState, CUjitInputType, void *, size_t, const char *, unsigned, CUjit_option *, void **),
    cuLinkAddFile(CUlinkState, CUjitInputType, const char *, unsigned, CUjit_option *, void **),
    cuLinkComplete(CUlinkState, void **, size_t *), cuLinkDestroy(CUlinkState),
    cuFuncSetAttribute(CUfunction, CUfunction_attribute, int),
    cuFuncGetAttribute(int *, CUfunction_attribute, CUfunction),
    cuOccupancyMaxActiveBlocksPerMultiprocessor(int *, CUfunction, int, size_t),
    cuOccupancyMaxPotentialBlockSize(int *, int *, CUfunction, size_t (*)(int), size_t, int);
__LL_LAUNCHES CUresult cuLaunchKernel(CUfunction, __LL_SHAPE, void **, void **),
    cuLaunchCooperativeKernel(CUfunction, __LL_SHAPE, void **),
    cuLaunchKernelEx(const CUlaunchConfig *, CUfunction, void **, void **);

CUresult cuMemAlloc(CUdeviceptr *, size_t), cuMemAllocManaged(CUdeviceptr *, size_t, unsigned),
    cuMemAllocPitch(CUdeviceptr *, size_t *, size_t, size_t, unsigned), cuMemFree(CUdeviceptr),
    cuMemAllocAsync(CUdeviceptr *, size_t, CUstream), cuMemFreeAsync(CUdeviceptr, CUstream),
    cuMemAllocHost(void **, size_t), cuMemHostAlloc(void **, size_t, unsigned), cuMemFreeHost(void *),
    cuMemHostRegister(void *, size_t, unsigned), cuMemHostUnregister(void *),
    cuMemHostGetDevicePointer(CUdeviceptr *, void *, unsigned), cuMemGetInfo(size_t *, size_t *),
    cuMemcpy(CUdeviceptr, CUdeviceptr, size_t), cuMemcpyAsync(CUdeviceptr, CUdeviceptr, size_t, CUstream),
    cuMemcpyHtoD(CUdeviceptr, const void *, size_t), cuMemcpyDtoH(void *, CUdeviceptr, size_t),
    cuMemcpyDtoD(CUdeviceptr, CUdeviceptr, size_t),
    cuMemcpyHtoDAsync(CUdeviceptr, const void *, size_t, CUstream),
    cuMemcpyDtoHAsync(void *, CUdeviceptr, size_t, CUstream),
    cuMemcpyDtoDAsync(CUdeviceptr, CUdeviceptr, size_t, CUstream), cuMemcpy2D(const CUDA_MEMCPY2D *),
    cuMemcpy2DUnaligned(const CUDA_MEMCPY2D *), cuMemcpy2DAsync(const CUDA_MEMCPY2D *, CUstream),
    cuMemsetD8(CUdeviceptr, unsigned char, size_t), cuMemsetD16(CUdeviceptr, unsigned short, size_t),
    cuMemsetD32(CUdeviceptr, unsigned, size_t), cuMemsetD8Async(CUdeviceptr, unsigned char, size_t, CUstream),
    cuMemsetD16Async(CUdeviceptr, unsigned short, size_t, CUstream),
    cuMemsetD32Async(CUdeviceptr, unsigned, size_t, CUstream);

CUresult cuMemGetAllocationGranularity(size_t *, const CUmemAllocationProp *, CUmemAllocationGranularity_flags),
    cuMemAddressReserve(CUdeviceptr *, size_t, size_t, CUdeviceptr, unsigned long long),
    cuMemAddressFree(CUdeviceptr, size_t),
    cuMemCreate(CUmemGenericAllocationHandle *, size_t, const CUmemAllocationProp *, unsigned long long),
    cuMemRelease(CUmemGenericAllocationHandle),
    cuMemMap(CUdeviceptr, size_t, size_t, CUmemGenericAllocationHandle, unsigned long long),
    cuMemUnmap(CUdeviceptr, size_t), cuMemSetAccess(CUdeviceptr, size_t, const CUmemAccessDesc *, size_t);
__LL_END_C
