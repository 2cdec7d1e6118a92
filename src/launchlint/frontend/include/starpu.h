/* StarPU, as a codelet sees it. Each buffers[i] points to an interface that the runtime filled:
   its pointers are device addresses, and its sizes and leading dimensions count elements. */
#pragma once
#pragma clang system_header
#include <assert.h>
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "launchlint_intrinsics.h"
#include <cuda_runtime.h>

#define STARPU_USE_CUDA 1
#define STARPU_MAIN_RAM 0
#define STARPU_ATTRIBUTE_UNUSED __attribute__((unused))
#define STARPU_LIKELY(condition) (condition)
#define STARPU_UNLIKELY(condition) (condition)
#define STARPU_MIN(a, b) ((a) < (b) ? (a) : (b))
#define STARPU_MAX(a, b) ((a) < (b) ? (b) : (a))
#define STARPU_ABORT() abort()
#define STARPU_ABORT_MSG(...) abort()
#define STARPU_ASSERT(condition) do { if (!(condition)) abort(); } while (0)
#define STARPU_ASSERT_MSG(condition, ...) STARPU_ASSERT(condition)
#define STARPU_CHECK_RETURN_VALUE(status, ...) STARPU_ASSERT((status) == 0)
#define STARPU_CUDA_REPORT_ERROR(status) abort()
#define STARPU_CUBLAS_REPORT_ERROR(status) abort()

#ifdef __cplusplus
extern "C" {
#endif

/* As __ll_caller_buffer, for exactly so many elements of `size` bytes. Where nothing depends on
   `size`, it is taken to be that of the type which the program gives the pointer. */
void *__ll_caller_elements(void *address, size_t elements, size_t size);

/* `ptr` is an integer in StarPU. Here it is a pointer, so that it is known to be a buffer. */
struct starpu_variable_interface { void *ptr; size_t elemsize; };
struct starpu_vector_interface { void *ptr; uint32_t nx; size_t elemsize; uint32_t slice_base; };
struct starpu_matrix_interface { void *ptr; uint32_t nx, ny, ld; size_t elemsize; };
struct starpu_block_interface { void *ptr; uint32_t nx, ny, nz, ldy, ldz; size_t elemsize; };
struct starpu_tensor_interface { void *ptr; uint32_t nx, ny, nz, nt, ldy, ldz, ldt; size_t elemsize; };
struct starpu_csr_interface {
    uint32_t nnz, nrow;
    void *nzval;
    uint32_t *colind, *rowptr, firstentry;
    size_t elemsize;
};
struct starpu_ndim_interface {
    void *ptr;
    size_t ndim, elemsize;
    uint32_t __sizes[8], __strides[8];
    /* The host arrays are made on first use, when `__prepared` comes to point at this struct. */
    struct starpu_ndim_interface *__prepared;
    uint32_t *nn, *ldn;
};

/* The elements spanned by `count` slices of `inner` elements that start `stride` apart. */
static inline size_t __ll_starpu_span(size_t inner, size_t count, size_t stride) {
    __ll_assume(count >= 1 && stride >= inner);
    return (count - 1) * stride + inner;
}
static inline void *__ll_starpu_variable(struct starpu_variable_interface *v) {
    return __ll_caller_elements(v->ptr, 1, v->elemsize);
}
static inline void *__ll_starpu_values(struct starpu_csr_interface *c) {
    return __ll_caller_elements(c->nzval, c->nnz, c->elemsize);
}
static inline void *__ll_starpu_vector(struct starpu_vector_interface *v) {
    return __ll_caller_elements(v->ptr, v->nx, v->elemsize);
}
static inline void *__ll_starpu_matrix(struct starpu_matrix_interface *m) {
    return __ll_caller_elements(m->ptr, __ll_starpu_span(m->nx, m->ny, m->ld), m->elemsize);
}
static inline void *__ll_starpu_block(struct starpu_block_interface *b) {
    size_t plane = __ll_starpu_span(b->nx, b->ny, b->ldy);
    return __ll_caller_elements(b->ptr, __ll_starpu_span(plane, b->nz, b->ldz), b->elemsize);
}
static inline void *__ll_starpu_tensor(struct starpu_tensor_interface *t) {
    size_t block = __ll_starpu_span(__ll_starpu_span(t->nx, t->ny, t->ldy), t->nz, t->ldz);
    return __ll_caller_elements(t->ptr, __ll_starpu_span(block, t->nt, t->ldt), t->elemsize);
}
static inline void *__ll_starpu_ndim(struct starpu_ndim_interface *a) {
    size_t span = 1;
    __ll_assume(a->ndim <= 8);
    for (size_t k = 0; k < 8; k++)
        if (k < a->ndim) span = __ll_starpu_span(span, a->__sizes[k], a->__strides[k]);
    return __ll_caller_elements(a->ptr, span, a->elemsize);
}
static inline struct starpu_ndim_interface *__ll_starpu_arrays(struct starpu_ndim_interface *a) {
    if (a->__prepared == a) return a;
    a->__prepared = a;
    a->nn = (uint32_t *)malloc(sizeof a->__sizes);
    a->ldn = (uint32_t *)malloc(sizeof a->__strides);
    for (int k = 0; k < 8; k++) {
        a->nn[k] = a->__sizes[k];
        a->ldn[k] = a->__strides[k];
    }
    return a;
}

#define __LL_STARPU(kind, interface) ((struct starpu_##kind##_interface *)(interface))
#define STARPU_VARIABLE_GET_PTR(i) __ll_starpu_variable(__LL_STARPU(variable, i))
#define STARPU_VECTOR_GET_PTR(i) __ll_starpu_vector(__LL_STARPU(vector, i))
#define STARPU_MATRIX_GET_PTR(i) __ll_starpu_matrix(__LL_STARPU(matrix, i))
#define STARPU_BLOCK_GET_PTR(i) __ll_starpu_block(__LL_STARPU(block, i))
#define STARPU_TENSOR_GET_PTR(i) __ll_starpu_tensor(__LL_STARPU(tensor, i))
#define STARPU_NDIM_GET_PTR(i) __ll_starpu_ndim(__LL_STARPU(ndim, i))
#define STARPU_NDIM_GET_NN(i) (__ll_starpu_arrays(__LL_STARPU(ndim, i))->nn)
#define STARPU_NDIM_GET_LDN(i) (__ll_starpu_arrays(__LL_STARPU(ndim, i))->ldn)
#define __LL_STARPU_CSR(i, array, count) \
    __ll_caller_elements(__LL_STARPU(csr, i)->array, (size_t)__LL_STARPU(csr, i)->count, sizeof(uint32_t))
#define STARPU_CSR_GET_NZVAL(i) __ll_starpu_values(__LL_STARPU(csr, i))
#define STARPU_CSR_GET_COLIND(i) ((uint32_t *)__LL_STARPU_CSR(i, colind, nnz))
#define STARPU_CSR_GET_ROWPTR(i) ((uint32_t *)__LL_STARPU_CSR(i, rowptr, nrow + 1))
#define STARPU_VARIABLE_GET_ELEMSIZE(i) (__LL_STARPU(variable, i)->elemsize)
#define STARPU_VECTOR_GET_NX(i) (__LL_STARPU(vector, i)->nx)
#define STARPU_VECTOR_GET_ELEMSIZE(i) (__LL_STARPU(vector, i)->elemsize)
#define STARPU_VECTOR_GET_SLICE_BASE(i) (__LL_STARPU(vector, i)->slice_base)
#define STARPU_MATRIX_GET_NX(i) (__LL_STARPU(matrix, i)->nx)
#define STARPU_MATRIX_GET_NY(i) (__LL_STARPU(matrix, i)->ny)
#define STARPU_MATRIX_GET_LD(i) (__LL_STARPU(matrix, i)->ld)
#define STARPU_MATRIX_GET_ELEMSIZE(i) (__LL_STARPU(matrix, i)->elemsize)
#define STARPU_BLOCK_GET_NX(i) (__LL_STARPU(block, i)->nx)
#define STARPU_BLOCK_GET_NY(i) (__LL_STARPU(block, i)->ny)
#define STARPU_BLOCK_GET_NZ(i) (__LL_STARPU(block, i)->nz)
#define STARPU_BLOCK_GET_LDY(i) (__LL_STARPU(block, i)->ldy)
#define STARPU_BLOCK_GET_LDZ(i) (__LL_STARPU(block, i)->ldz)
#define STARPU_BLOCK_GET_ELEMSIZE(i) (__LL_STARPU(block, i)->elemsize)
#define STARPU_TENSOR_GET_NX(i) (__LL_STARPU(tensor, i)->nx)
#define STARPU_TENSOR_GET_NY(i) (__LL_STARPU(tensor, i)->ny)
#define STARPU_TENSOR_GET_NZ(i) (__LL_STARPU(tensor, i)->nz)
#define STARPU_TENSOR_GET_NT(i) (__LL_STARPU(tensor, i)->nt)
#define STARPU_TENSOR_GET_LDY(i) (__LL_STARPU(tensor, i)->ldy)
#define STARPU_TENSOR_GET_LDZ(i) (__LL_STARPU(tensor, i)->ldz)
#define STARPU_TENSOR_GET_LDT(i) (__LL_STARPU(tensor, i)->ldt)
#define STARPU_TENSOR_GET_ELEMSIZE(i) (__LL_STARPU(tensor, i)->elemsize)
#define STARPU_NDIM_GET_NDIM(i) (__LL_STARPU(ndim, i)->ndim)
#define STARPU_NDIM_GET_ELEMSIZE(i) (__LL_STARPU(ndim, i)->elemsize)
#define STARPU_CSR_GET_NNZ(i) (__LL_STARPU(csr, i)->nnz)
#define STARPU_CSR_GET_NROW(i) (__LL_STARPU(csr, i)->nrow)
#define STARPU_CSR_GET_FIRSTENTRY(i) (__LL_STARPU(csr, i)->firstentry)
#define STARPU_CSR_GET_ELEMSIZE(i) (__LL_STARPU(csr, i)->elemsize)

cudaStream_t starpu_cuda_get_local_stream(void);
int starpu_worker_get_id(void);
int starpu_worker_get_devid(int worker);
void starpu_codelet_unpack_args(void *packed, ...);
int starpu_malloc(void **address, size_t bytes);
int starpu_free(void *address);

#ifdef __cplusplus
}
#endif
