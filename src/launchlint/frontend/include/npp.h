/* NPP's types and allocators. Its thousands of filters are left undeclared, which makes each an unknown call. */
#pragma once
#define NPP_VERSION_MAJOR 12
#define NPP_VERSION_MINOR 2
#include <cuda_runtime.h>
#include <stdlib.h>

typedef enum { NPP_NO_ERROR, NPP_SUCCESS = 0 } NppStatus;
typedef enum { NPP_BORDER_NONE, NPP_BORDER_CONSTANT, NPP_BORDER_REPLICATE, NPP_BORDER_WRAP, NPP_BORDER_MIRROR } NppiBorderType;
typedef enum { NPPI_INTER_NN = 1, NPPI_INTER_LINEAR, NPPI_INTER_CUBIC = 4, NPPI_INTER_SUPER = 8, NPPI_INTER_LANCZOS = 16 } NppiInterpolationMode;
typedef struct { int major, minor, build; } NppLibraryVersion;
typedef struct { int x, y; } NppiPoint;
typedef struct { int width, height; } NppiSize;
typedef struct { int x, y, width, height; } NppiRect;
typedef struct {
  cudaStream_t hStream;
  int nCudaDeviceId, nMultiProcessorCount, nMaxThreadsPerMultiProcessor, nMaxThreadsPerBlock;
  size_t nSharedMemPerBlock;
  int nCudaDevAttrComputeCapabilityMajor, nCudaDevAttrComputeCapabilityMinor;
  unsigned nStreamFlags, nReserved0;
} NppStreamContext;

#define __LL_NPP_IMAGE(code, channels) \
  static inline Npp##code *nppiMalloc_##code##_C##channels(int width, int height, int *step) { \
    void *pixels; \
    size_t pitch; \
    cudaMallocPitch(&pixels, &pitch, width * channels * sizeof(Npp##code), height); \
    *step = pitch; \
    return (Npp##code *)pixels; \
  }
#define __LL_NPP_TYPE(code, type) \
  typedef type Npp##code; \
  static inline type *nppsMalloc_##code(size_t count) { \
    void *samples; \
    cudaMalloc(&samples, count * sizeof(type)); \
    return (type *)samples; \
  } \
  __LL_NPP_IMAGE(code, 1) __LL_NPP_IMAGE(code, 2) __LL_NPP_IMAGE(code, 3) __LL_NPP_IMAGE(code, 4)
__LL_NPP_TYPE(8u, unsigned char) __LL_NPP_TYPE(8s, signed char) __LL_NPP_TYPE(16u, unsigned short) __LL_NPP_TYPE(16s, short)
__LL_NPP_TYPE(32u, unsigned) __LL_NPP_TYPE(32s, int) __LL_NPP_TYPE(64u, unsigned long long) __LL_NPP_TYPE(64s, long long)
__LL_NPP_TYPE(32f, float) __LL_NPP_TYPE(64f, double)
static inline void nppiFree(void *pixels) { cudaFree(pixels); }
static inline void nppsFree(void *samples) { cudaFree(samples); }

__LL_BEGIN_C
const NppLibraryVersion *nppGetLibVersion(void);
__LL_END_C
