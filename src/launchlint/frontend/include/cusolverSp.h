#pragma once
#include <cusolverDn.h>
#include <cusparse.h>

#define __LL_CSR(type) cusolverSpHandle_t, int, int, cusparseMatDescr_t, const type *, const int *, const int *
#define __LL_SPARSE_SOLVER(name, type) name(__LL_CSR(type), const type *, type, int, type *, int *)
#define __LL_SPARSE_SOLVERS(prefix, type) \
  __LL_SPARSE_SOLVER(prefix##csrlsvchol, type), __LL_SPARSE_SOLVER(prefix##csrlsvcholHost, type), \
      __LL_SPARSE_SOLVER(prefix##csrlsvqr, type), __LL_SPARSE_SOLVER(prefix##csrlsvqrHost, type), \
      __LL_SPARSE_SOLVER(prefix##csrlsvluHost, type)
#define __LL_PERMUTE(qualifier) cusolverSpHandle_t, int, int, int, cusparseMatDescr_t, qualifier int *, qualifier int *, const int *, const int *

__LL_BEGIN_C
cusolverStatus_t __LL_SPARSE_SOLVERS(cusolverSpS, float), __LL_SPARSE_SOLVERS(cusolverSpD, double),
    cusolverSpXcsrissymHost(__LL_CSR(int), int *),
    cusolverSpXcsrsymrcmHost(cusolverSpHandle_t, int, int, cusparseMatDescr_t, const int *, const int *, int *),
    cusolverSpXcsrsymamdHost(cusolverSpHandle_t, int, int, cusparseMatDescr_t, const int *, const int *, int *),
    cusolverSpXcsrmetisndHost(cusolverSpHandle_t, int, int, cusparseMatDescr_t, const int *, const int *, const int64_t *, int *),
    cusolverSpXcsrperm_bufferSizeHost(__LL_PERMUTE(const), size_t *), cusolverSpXcsrpermHost(__LL_PERMUTE(), int *, void *);
__LL_END_C
