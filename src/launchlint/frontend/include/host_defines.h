#pragma once
#include <ll/base.h>

#ifdef __CUDA__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
/* clang ignores its own `managed` in CUDA mode, and does not show the operands of `launch_bounds`. */
#define __managed__ __attribute__((device)) __attribute__((annotate("ll:managed")))
#define __launch_bounds__(...) __attribute__((annotate("lb:" __LL_TEXT(__VA_ARGS__))))
#define __cluster_dims__(...) __attribute__((annotate("cd:" __LL_TEXT(__VA_ARGS__))))
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#define __cluster_dims__(...)
#endif

#define __forceinline__ __inline__
#define __inline_hint__
#define __grid_constant__ __attribute__((annotate("ll:constant")))
#define __maxnreg__(count)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define CUDARTAPI
#define CUDART_CB
