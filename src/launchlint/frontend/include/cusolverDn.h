#pragma once
#define CUSOLVER_COMMON_H_
#include <cublas_v2.h>

typedef struct cusolverDnContext *cusolverDnHandle_t;
typedef struct cusolverSpContext *cusolverSpHandle_t;
__LL_ENUM(cusolverStatus_t, CUSOLVER_STATUS_SUCCESS, CUSOLVER_STATUS_NOT_INITIALIZED, CUSOLVER_STATUS_ALLOC_FAILED,
          CUSOLVER_STATUS_INVALID_VALUE, CUSOLVER_STATUS_ARCH_MISMATCH, CUSOLVER_STATUS_MAPPING_ERROR,
          CUSOLVER_STATUS_EXECUTION_FAILED, CUSOLVER_STATUS_INTERNAL_ERROR,
          CUSOLVER_STATUS_MATRIX_TYPE_NOT_SUPPORTED, CUSOLVER_STATUS_NOT_SUPPORTED, CUSOLVER_STATUS_ZERO_PIVOT,
          CUSOLVER_STATUS_INVALID_LICENSE)
__LL_ENUM(cusolverEigMode_t, CUSOLVER_EIG_MODE_NOVECTOR, CUSOLVER_EIG_MODE_VECTOR)

#define __LL_SOLVER(prefix, name, ...) prefix##name(cusolverDnHandle_t, __VA_ARGS__, int *)
#define __LL_SOLVERS(prefix, type) \
  cusolverStatus_t __LL_SOLVER(prefix, getrf_bufferSize, int, int, type *, int), \
      __LL_SOLVER(prefix, getrf, int, int, type *, int, type *, int *), \
      __LL_SOLVER(prefix, getrs, cublasOperation_t, int, int, const type *, int, const int *, type *, int), \
      __LL_SOLVER(prefix, potrf_bufferSize, cublasFillMode_t, int, type *, int), \
      __LL_SOLVER(prefix, potrf, cublasFillMode_t, int, type *, int, type *, int), \
      __LL_SOLVER(prefix, potrs, cublasFillMode_t, int, int, const type *, int, type *, int), \
      __LL_SOLVER(prefix, geqrf_bufferSize, int, int, type *, int), \
      __LL_SOLVER(prefix, geqrf, int, int, type *, int, type *, type *, int), \
      __LL_SOLVER(prefix, ormqr_bufferSize, cublasSideMode_t, cublasOperation_t, int, int, int, const type *, int, \
                  const type *, const type *, int), \
      __LL_SOLVER(prefix, ormqr, cublasSideMode_t, cublasOperation_t, int, int, int, const type *, int, const type *, \
                  type *, int, type *, int), \
      __LL_SOLVER(prefix, gesvd_bufferSize, int, int), \
      __LL_SOLVER(prefix, gesvd, signed char, signed char, int, int, type *, int, type *, type *, int, type *, int, type *, \
                  int, type *), \
      __LL_SOLVER(prefix, syevd_bufferSize, cusolverEigMode_t, cublasFillMode_t, int, const type *, int, const type *), \
      __LL_SOLVER(prefix, syevd, cusolverEigMode_t, cublasFillMode_t, int, type *, int, type *, type *, int);

__LL_BEGIN_C
cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t *), cusolverDnDestroy(cusolverDnHandle_t),
    cusolverDnSetStream(cusolverDnHandle_t, cudaStream_t), cusolverSpCreate(cusolverSpHandle_t *),
    cusolverSpDestroy(cusolverSpHandle_t), cusolverSpSetStream(cusolverSpHandle_t, cudaStream_t);
__LL_SOLVERS(cusolverDnS, float) __LL_SOLVERS(cusolverDnD, double)
__LL_END_C
