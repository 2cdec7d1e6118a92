#pragma once
#include <cublas_v2.h>
#include <math.h>

typedef struct cublasXtContext *cublasXtHandle_t;

#define __LL_XT_GEMM(prefix, type) \
  prefix##gemm(cublasXtHandle_t, cublasOperation_t, cublasOperation_t, size_t, size_t, size_t, const type *, const type *, \
               size_t, const type *, size_t, const type *, type *, size_t)

__LL_BEGIN_C
cublasStatus_t cublasXtCreate(cublasXtHandle_t *), cublasXtDestroy(cublasXtHandle_t), cublasXtSetBlockDim(cublasXtHandle_t, int),
    cublasXtDeviceSelect(cublasXtHandle_t, int, int[]), __LL_XT_GEMM(cublasXtS, float), __LL_XT_GEMM(cublasXtD, double);
__LL_END_C
