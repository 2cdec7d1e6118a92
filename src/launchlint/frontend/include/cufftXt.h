#pragma once
#include <cufft.h>

typedef struct cudaXtDesc_t { int version, nGPUs, GPUs[64]; void *data[64]; size_t size[64]; void *cudaXtState; } cudaXtDesc;
typedef struct cudaLibXtDesc_t { int version; cudaXtDesc *descriptor; int library, subFormat; void *libDescriptor; } cudaLibXtDesc;
__LL_ENUM(cufftXtSubFormat, CUFFT_XT_FORMAT_INPUT, CUFFT_XT_FORMAT_OUTPUT, CUFFT_XT_FORMAT_INPLACE, CUFFT_XT_FORMAT_INPLACE_SHUFFLED)
__LL_ENUM(cufftXtCopyType, CUFFT_COPY_HOST_TO_DEVICE, CUFFT_COPY_DEVICE_TO_HOST, CUFFT_COPY_DEVICE_TO_DEVICE)
__LL_ENUM(cufftXtCallbackType, CUFFT_CB_LD_COMPLEX, CUFFT_CB_LD_COMPLEX_DOUBLE, CUFFT_CB_LD_REAL, CUFFT_CB_LD_REAL_DOUBLE,
          CUFFT_CB_ST_COMPLEX, CUFFT_CB_ST_COMPLEX_DOUBLE, CUFFT_CB_ST_REAL, CUFFT_CB_ST_REAL_DOUBLE)

#define __LL_FFT_CALLBACKS(letter, type) \
  typedef type (*cufftCallbackLoad##letter)(void *, size_t, void *, void *); \
  typedef void (*cufftCallbackStore##letter)(void *, size_t, type, void *, void *);
__LL_FFT_CALLBACKS(C, cufftComplex) __LL_FFT_CALLBACKS(Z, cufftDoubleComplex)
__LL_FFT_CALLBACKS(R, cufftReal) __LL_FFT_CALLBACKS(D, cufftDoubleReal)
#define __LL_FFT_LAYOUT long long *, long long, long long, cudaDataType

__LL_BEGIN_C
cufftResult cufftXtSetGPUs(cufftHandle, int, int *), cufftXtMalloc(cufftHandle, cudaLibXtDesc **, cufftXtSubFormat),
    cufftXtMemcpy(cufftHandle, void *, void *, cufftXtCopyType), cufftXtFree(cudaLibXtDesc *),
    cufftXtExecDescriptorC2C(cufftHandle, cudaLibXtDesc *, cudaLibXtDesc *, int), cufftXtExec(cufftHandle, void *, void *, int),
    cufftXtSetCallback(cufftHandle, void **, cufftXtCallbackType, void **),
    cufftXtMakePlanMany(cufftHandle, int, long long *, __LL_FFT_LAYOUT, __LL_FFT_LAYOUT, long long, size_t *, cudaDataType);
__LL_END_C
