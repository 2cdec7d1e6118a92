#pragma once
#define CUSPARSEAPI
#include <cuComplex.h>
#include <cuda_runtime.h>
#include <stdint.h>

typedef struct cusparseContext *cusparseHandle_t;
typedef struct cusparseMatDescr *cusparseMatDescr_t;
typedef struct cusparseSpMatDescr *cusparseSpMatDescr_t;
typedef struct cusparseDnVecDescr *cusparseDnVecDescr_t;
typedef struct cusparseDnMatDescr *cusparseDnMatDescr_t;
typedef struct cusparseSpVecDescr *cusparseSpVecDescr_t;
typedef struct cusparseSpSVDescr *cusparseSpSVDescr_t;
typedef struct csrilu02Info *csrilu02Info_t;
__LL_ENUM(cusparseStatus_t, CUSPARSE_STATUS_SUCCESS, CUSPARSE_STATUS_NOT_INITIALIZED, CUSPARSE_STATUS_ALLOC_FAILED,
          CUSPARSE_STATUS_INVALID_VALUE, CUSPARSE_STATUS_ARCH_MISMATCH, CUSPARSE_STATUS_MAPPING_ERROR,
          CUSPARSE_STATUS_EXECUTION_FAILED, CUSPARSE_STATUS_INTERNAL_ERROR, CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED)
__LL_ENUM(cusparseOperation_t, CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_TRANSPOSE)
__LL_ENUM(cusparseIndexBase_t, CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_INDEX_BASE_ONE)
__LL_ENUM(cusparseIndexType_t, CUSPARSE_INDEX_16U = 1, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_64I)
__LL_ENUM(cusparseMatrixType_t, CUSPARSE_MATRIX_TYPE_GENERAL, CUSPARSE_MATRIX_TYPE_SYMMETRIC)
__LL_ENUM(cusparseOrder_t, CUSPARSE_ORDER_COL = 1, CUSPARSE_ORDER_ROW)
__LL_ENUM(cusparseSpMVAlg_t, CUSPARSE_SPMV_ALG_DEFAULT)
__LL_ENUM(cusparseSpMMAlg_t, CUSPARSE_SPMM_ALG_DEFAULT)
__LL_ENUM(cusparseSpSVAlg_t, CUSPARSE_SPSV_ALG_DEFAULT)
__LL_ENUM(cusparsePointerMode_t, CUSPARSE_POINTER_MODE_HOST, CUSPARSE_POINTER_MODE_DEVICE)
__LL_ENUM(cusparseFillMode_t, CUSPARSE_FILL_MODE_LOWER, CUSPARSE_FILL_MODE_UPPER)
__LL_ENUM(cusparseDiagType_t, CUSPARSE_DIAG_TYPE_NON_UNIT, CUSPARSE_DIAG_TYPE_UNIT)
__LL_ENUM(cusparseSpMatAttribute_t, CUSPARSE_SPMAT_FILL_MODE, CUSPARSE_SPMAT_DIAG_TYPE)
__LL_ENUM(cusparseSolvePolicy_t, CUSPARSE_SOLVE_POLICY_NO_LEVEL, CUSPARSE_SOLVE_POLICY_USE_LEVEL)

#define __LL_SPMV cusparseHandle_t, cusparseOperation_t, const void *, cusparseSpMatDescr_t, cusparseDnVecDescr_t, \
                  const void *, cusparseDnVecDescr_t, cudaDataType, cusparseSpMVAlg_t
#define __LL_SPMM cusparseHandle_t, cusparseOperation_t, cusparseOperation_t, const void *, cusparseSpMatDescr_t, \
                  cusparseDnMatDescr_t, const void *, cusparseDnMatDescr_t, cudaDataType, cusparseSpMMAlg_t
#define __LL_SPSV cusparseHandle_t, cusparseOperation_t, const void *, cusparseSpMatDescr_t, cusparseDnVecDescr_t, \
                  cusparseDnVecDescr_t, cudaDataType, cusparseSpSVAlg_t, cusparseSpSVDescr_t
#define __LL_ILU(type) cusparseHandle_t, int, int, cusparseMatDescr_t, type *, const int *, const int *, csrilu02Info_t
#define __LL_ILUS(prefix, type) \
  prefix##csrilu02_bufferSize(__LL_ILU(type), int *), prefix##csrilu02(__LL_ILU(type), cusparseSolvePolicy_t, void *), \
      prefix##csrilu02_analysis(__LL_ILU(const type), cusparseSolvePolicy_t, void *)

__LL_BEGIN_C
const char *cusparseGetErrorString(cusparseStatus_t);
cusparseIndexBase_t cusparseGetMatIndexBase(cusparseMatDescr_t);
cusparseStatus_t cusparseCreate(cusparseHandle_t *), cusparseDestroy(cusparseHandle_t),
    cusparseSetStream(cusparseHandle_t, cudaStream_t), cusparseCreateMatDescr(cusparseMatDescr_t *),
    cusparseDestroyMatDescr(cusparseMatDescr_t), cusparseSetMatType(cusparseMatDescr_t, cusparseMatrixType_t),
    cusparseSetMatIndexBase(cusparseMatDescr_t, cusparseIndexBase_t),
    cusparseCreateCsr(cusparseSpMatDescr_t *, int64_t, int64_t, int64_t, void *, void *, void *, cusparseIndexType_t,
                      cusparseIndexType_t, cusparseIndexBase_t, cudaDataType),
    cusparseCreateDnVec(cusparseDnVecDescr_t *, int64_t, void *, cudaDataType),
    cusparseCreateDnMat(cusparseDnMatDescr_t *, int64_t, int64_t, int64_t, void *, cudaDataType, cusparseOrder_t),
    cusparseDestroySpMat(cusparseSpMatDescr_t), cusparseDestroyDnVec(cusparseDnVecDescr_t),
    cusparseDestroyDnMat(cusparseDnMatDescr_t), cusparseSpMV_bufferSize(__LL_SPMV, size_t *),
    cusparseSpMV(__LL_SPMV, void *), cusparseSpMM_bufferSize(__LL_SPMM, size_t *), cusparseSpMM(__LL_SPMM, void *),
    cusparseSetPointerMode(cusparseHandle_t, cusparsePointerMode_t),
    cusparseSpMatSetAttribute(cusparseSpMatDescr_t, cusparseSpMatAttribute_t, void *, size_t),
    cusparseCreateCoo(cusparseSpMatDescr_t *, int64_t, int64_t, int64_t, void *, void *, void *, cusparseIndexType_t,
                      cusparseIndexBase_t, cudaDataType),
    cusparseCreateSpVec(cusparseSpVecDescr_t *, int64_t, int64_t, void *, void *, cusparseIndexType_t, cusparseIndexBase_t,
                        cudaDataType),
    cusparseDestroySpVec(cusparseSpVecDescr_t), cusparseScatter(cusparseHandle_t, cusparseSpVecDescr_t, cusparseDnVecDescr_t),
    cusparseSpSV_createDescr(cusparseSpSVDescr_t *), cusparseSpSV_destroyDescr(cusparseSpSVDescr_t),
    cusparseSpSV_bufferSize(__LL_SPSV, size_t *), cusparseSpSV_analysis(__LL_SPSV, void *), cusparseSpSV_solve(__LL_SPSV),
    cusparseCreateCsrilu02Info(csrilu02Info_t *), cusparseDestroyCsrilu02Info(csrilu02Info_t),
    __LL_ILUS(cusparseS, float), __LL_ILUS(cusparseD, double);
__LL_END_C
