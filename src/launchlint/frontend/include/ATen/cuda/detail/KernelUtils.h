/* Apart from the rest, because many extensions define these names themselves. */
#pragma once
#pragma clang system_header
#include "../../../launchlint_torch/all.h"

/* The counter is 64 bits wide, so that the last step cannot wrap. */
#define CUDA_KERNEL_LOOP_TYPE(i, n, type)                                          \
    int64_t __ll_counter = (int64_t)blockIdx.x * blockDim.x + threadIdx.x;         \
    for (type i = __ll_counter; __ll_counter < (n); __ll_counter += blockDim.x * gridDim.x, i = __ll_counter)
#define CUDA_KERNEL_LOOP(i, n) CUDA_KERNEL_LOOP_TYPE(i, n, int)

namespace at { namespace cuda { namespace detail {
constexpr int CUDA_NUM_THREADS = 1024;
inline int GET_BLOCKS(int64_t count, int64_t threads = CUDA_NUM_THREADS) {
    TORCH_CHECK(count > 0);
    int64_t blocks = (count - 1) / threads + 1;
    TORCH_CHECK(blocks <= INT_MAX);
    return blocks;
}
} } }
