#pragma once
#define CURAND_H_
#include <cuda_runtime.h>
#include <launchlint_intrinsics.h>

typedef struct curandGenerator_st *curandGenerator_t;
typedef unsigned curandDirectionVectors32_t[32];
typedef unsigned long long curandDirectionVectors64_t[64];
typedef enum curandStatus {
  CURAND_STATUS_SUCCESS, CURAND_STATUS_VERSION_MISMATCH = 100, CURAND_STATUS_NOT_INITIALIZED,
  CURAND_STATUS_ALLOCATION_FAILED, CURAND_STATUS_TYPE_ERROR, CURAND_STATUS_OUT_OF_RANGE,
  CURAND_STATUS_LENGTH_NOT_MULTIPLE, CURAND_STATUS_DOUBLE_PRECISION_REQUIRED, CURAND_STATUS_LAUNCH_FAILURE = 201,
  CURAND_STATUS_PREEXISTING_FAILURE, CURAND_STATUS_INITIALIZATION_FAILED, CURAND_STATUS_ARCH_MISMATCH,
  CURAND_STATUS_INTERNAL_ERROR = 999
} curandStatus_t;
__LL_ENUM(curandRngType_t, CURAND_RNG_PSEUDO_DEFAULT = 100, CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_MRG32K3A = 121,
          CURAND_RNG_PSEUDO_MTGP32 = 141, CURAND_RNG_PSEUDO_MT19937, CURAND_RNG_PSEUDO_PHILOX4_32_10 = 161,
          CURAND_RNG_QUASI_DEFAULT = 200, CURAND_RNG_QUASI_SOBOL32, CURAND_RNG_QUASI_SCRAMBLED_SOBOL32,
          CURAND_RNG_QUASI_SOBOL64, CURAND_RNG_QUASI_SCRAMBLED_SOBOL64)
__LL_ENUM(curandOrdering_t, CURAND_ORDERING_PSEUDO_DEFAULT = 101, CURAND_ORDERING_QUASI_DEFAULT = 201)
__LL_ENUM(curandDirectionVectorSet_t, CURAND_DIRECTION_VECTORS_32_JOEKUO6 = 101, CURAND_DIRECTION_VECTORS_64_JOEKUO6 = 103)

__LL_BEGIN_C
curandStatus_t curandCreateGenerator(curandGenerator_t *, curandRngType_t),
    curandCreateGeneratorHost(curandGenerator_t *, curandRngType_t), curandDestroyGenerator(curandGenerator_t),
    curandSetStream(curandGenerator_t, cudaStream_t), curandSetGeneratorOrdering(curandGenerator_t, curandOrdering_t),
    curandSetPseudoRandomGeneratorSeed(curandGenerator_t, unsigned long long),
    curandSetGeneratorOffset(curandGenerator_t, unsigned long long),
    curandSetQuasiRandomGeneratorDimensions(curandGenerator_t, unsigned),
    curandGetDirectionVectors32(curandDirectionVectors32_t **, curandDirectionVectorSet_t),
    curandGetDirectionVectors64(curandDirectionVectors64_t **, curandDirectionVectorSet_t);

/* Each writes `count` values of its type, to the host if it is a host generator. */
#define __LL_GENERATE(name, type, ...) \
  static inline curandStatus_t name(curandGenerator_t generator, type *output, size_t count, ##__VA_ARGS__) { \
    __ll_library_range(#name, output, count * sizeof(type), 1); \
    return CURAND_STATUS_SUCCESS; \
  }
__LL_GENERATE(curandGenerate, unsigned)
__LL_GENERATE(curandGenerateLongLong, unsigned long long)
__LL_GENERATE(curandGenerateUniform, float)
__LL_GENERATE(curandGenerateUniformDouble, double)
__LL_GENERATE(curandGenerateNormal, float, float mean, float deviation)
__LL_GENERATE(curandGenerateNormalDouble, double, double mean, double deviation)
__LL_GENERATE(curandGenerateLogNormal, float, float mean, float deviation)
__LL_GENERATE(curandGenerateLogNormalDouble, double, double mean, double deviation)
__LL_GENERATE(curandGeneratePoisson, unsigned, double mean)
__LL_END_C
