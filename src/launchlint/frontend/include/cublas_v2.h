#pragma once
#ifndef CUBLAS_VER_MAJOR
#define CUBLAS_VER_MAJOR 12
#endif
#ifndef CUBLAS_VER_MINOR
#define CUBLAS_VER_MINOR 4
#endif
#define CUBLAS_API_H_
#define CUBLAS_V2_H_
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <stdint.h>

typedef struct cublasContext *cublasHandle_t;
typedef cudaDataType cublasDataType_t;
__LL_ENUM(cublasStatus_t, CUBLAS_STATUS_SUCCESS, CUBLAS_STATUS_NOT_INITIALIZED, CUBLAS_STATUS_ALLOC_FAILED = 3,
          CUBLAS_STATUS_INVALID_VALUE = 7, CUBLAS_STATUS_ARCH_MISMATCH, CUBLAS_STATUS_MAPPING_ERROR = 11,
          CUBLAS_STATUS_EXECUTION_FAILED = 13, CUBLAS_STATUS_INTERNAL_ERROR, CUBLAS_STATUS_NOT_SUPPORTED,
          CUBLAS_STATUS_LICENSE_ERROR)
__LL_ENUM(cublasOperation_t, CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C)
__LL_ENUM(cublasFillMode_t, CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER, CUBLAS_FILL_MODE_FULL)
__LL_ENUM(cublasDiagType_t, CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT)
__LL_ENUM(cublasSideMode_t, CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT)
__LL_ENUM(cublasPointerMode_t, CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE)
__LL_ENUM(cublasMath_t, CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH)
__LL_ENUM(cublasGemmAlgo_t, CUBLAS_GEMM_DEFAULT = -1, CUBLAS_GEMM_DFALT = -1, CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99)
__LL_ENUM(cublasComputeType_t, CUBLAS_COMPUTE_16F = 64, CUBLAS_COMPUTE_32F = 68, CUBLAS_COMPUTE_32F_PEDANTIC,
          CUBLAS_COMPUTE_64F, CUBLAS_COMPUTE_32I = 72, CUBLAS_COMPUTE_32F_FAST_16F = 74,
          CUBLAS_COMPUTE_32F_FAST_16BF, CUBLAS_COMPUTE_32F_FAST_TF32)

#define __LL_GEMM cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int
#define __LL_TRIANGLE cublasHandle_t, cublasSideMode_t, cublasFillMode_t, cublasOperation_t, cublasDiagType_t, int, int
#define __LL_BLAS_PRODUCTS(prefix, type) \
  cublasStatus_t \
      prefix##gemm(__LL_GEMM, const type *, const type *, int, const type *, int, const type *, type *, int), \
      prefix##gemmBatched(__LL_GEMM, const type *, const type *const[], int, const type *const[], int, \
                                  const type *, type *const[], int, int), \
      prefix##gemmStridedBatched(__LL_GEMM, const type *, const type *, int, long long, const type *, int, \
                                         long long, const type *, type *, int, long long, int);
#define __LL_BLAS(prefix, type) \
  __LL_BLAS_PRODUCTS(prefix, type) \
  cublasStatus_t prefix##axpy(cublasHandle_t, int, const type *, const type *, int, type *, int), \
      prefix##scal(cublasHandle_t, int, const type *, type *, int), \
      prefix##copy(cublasHandle_t, int, const type *, int, type *, int), \
      prefix##gemv(cublasHandle_t, cublasOperation_t, int, int, const type *, const type *, int, \
                           const type *, int, const type *, type *, int), \
      prefix##geam(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, const type *, \
                           const type *, int, const type *, const type *, int, type *, int), \
      prefix##trsm(__LL_TRIANGLE, const type *, const type *, int, type *, int), \
      prefix##trsmBatched(__LL_TRIANGLE, const type *, const type *const[], int, type *const[], int, int), \
      prefix##getrfBatched(cublasHandle_t, int, type *const[], int, int *, int *, int);
#define __LL_REAL_BLAS(prefix, index, type) \
  __LL_BLAS(prefix, type) \
  cublasStatus_t prefix##dot(cublasHandle_t, int, const type *, int, const type *, int, type *), \
      prefix##nrm2(cublasHandle_t, int, const type *, int, type *), \
      prefix##asum(cublasHandle_t, int, const type *, int, type *), \
      index##amax(cublasHandle_t, int, const type *, int, int *), \
      index##amin(cublasHandle_t, int, const type *, int, int *), \
      prefix##ger(cublasHandle_t, int, int, const type *, const type *, int, const type *, int, type *, int);

/* The symbols behind the usual names, which some programs spell out. */
#define cublasCreate_v2 cublasCreate
#define cublasDestroy_v2 cublasDestroy
#define cublasSetStream_v2 cublasSetStream
#define cublasSgemm_v2 cublasSgemm
#define cublasDgemm_v2 cublasDgemm

__LL_BEGIN_C
const char *cublasGetStatusString(cublasStatus_t), *cublasGetStatusName(cublasStatus_t);
cublasStatus_t cublasCreate(cublasHandle_t *), cublasDestroy(cublasHandle_t),
    cublasSetStream(cublasHandle_t, cudaStream_t), cublasGetStream(cublasHandle_t, cudaStream_t *),
    cublasSetMathMode(cublasHandle_t, cublasMath_t), cublasGetMathMode(cublasHandle_t, cublasMath_t *),
    cublasSetPointerMode(cublasHandle_t, cublasPointerMode_t), cublasSetWorkspace(cublasHandle_t, void *, size_t),
    cublasSetVector(int, int, const void *, int, void *, int), cublasGetVector(int, int, const void *, int, void *, int),
    cublasSetMatrix(int, int, int, const void *, int, void *, int),
    cublasGetMatrix(int, int, int, const void *, int, void *, int);
__LL_REAL_BLAS(cublasS, cublasIs, float) __LL_REAL_BLAS(cublasD, cublasId, double)
__LL_BLAS(cublasC, cuComplex) __LL_BLAS(cublasZ, cuDoubleComplex)
__LL_BLAS_PRODUCTS(cublasH, __half)
/* The compute type is an int here, because either of two enums may name it. */
cublasStatus_t cublasGemmEx(__LL_GEMM, const void *, const void *, cudaDataType, int, const void *, cudaDataType, int,
                            const void *, void *, cudaDataType, int, int, cublasGemmAlgo_t),
    cublasGemmBatchedEx(__LL_GEMM, const void *, const void *const[], cudaDataType, int, const void *const[],
                        cudaDataType, int, const void *, void *const[], cudaDataType, int, int, int, cublasGemmAlgo_t),
    cublasGemmStridedBatchedEx(__LL_GEMM, const void *, const void *, cudaDataType, int, long long, const void *,
                               cudaDataType, int, long long, const void *, void *, cudaDataType, int, long long, int,
                               int, cublasGemmAlgo_t);
__LL_END_C
