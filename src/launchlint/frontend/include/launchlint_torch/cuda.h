/* Guards, streams, device properties and device-side helpers. */
#pragma once
#pragma clang system_header

namespace c10 {
struct DeviceGuard {
    DeviceGuard(__Ignored = {}) {}
    void set_device(__Ignored) {}
    void set_index(int) {}
};
using OptionalDeviceGuard = DeviceGuard;

namespace cuda {
/* It throws for a device that is no GPU. */
struct CUDAGuard : DeviceGuard {
    CUDAGuard(Device device) { TORCH_CHECK(device.source <= 1); }
    template <class... A> CUDAGuard(const A &...) {}
};
using OptionalCUDAGuard = CUDAGuard;
using CUDAStreamGuard = DeviceGuard;

struct CUDAStream {
    cudaStream_t handle;
    operator cudaStream_t() const { return handle; }
    cudaStream_t stream() const { return handle; }
    void synchronize() const { cudaStreamSynchronize(handle); }
};
inline CUDAStream getCurrentCUDAStream(int = -1) { return {nullptr}; }
inline CUDAStream getDefaultCUDAStream(int = -1) { return {nullptr}; }
inline CUDAStream getStreamFromPool(bool = false, int = -1) {
    CUDAStream stream;
    cudaStreamCreate(&stream.handle);
    return stream;
}
inline DeviceIndex current_device() { return 0; }
inline void set_device(int) {}
inline void device_synchronize() { cudaDeviceSynchronize(); }

namespace CUDACachingAllocator {
inline void *raw_alloc(size_t bytes) {
    void *data;
    __ll_from_pool(nullptr);
    cudaMalloc(&data, bytes);
    return data;
}
inline void *raw_alloc_with_stream(size_t bytes, cudaStream_t) { return raw_alloc(bytes); }
/* The block goes back to a cache, where work that is already queued may still use it. */
inline void raw_delete(void *data) { cudaFreeAsync(data, nullptr); }
inline void emptyCache() { __ll_from_pool(nullptr); }
inline void recordStream(__Ignored, __Ignored) {}
struct DataPtr : std::unique_ptr<void, void (*)(void *)> {
    explicit DataPtr(void *data = nullptr) : unique_ptr(data, raw_delete) {}
    void *mutable_get() { return get(); }
};
struct CUDAAllocator { DataPtr allocate(size_t bytes) const { return DataPtr(raw_alloc(bytes)); } };
inline CUDAAllocator *get() { return new CUDAAllocator; }
}
}  // namespace cuda
using cuda::CUDACachingAllocator::DataPtr;
}  // namespace c10

struct cublasContext;
namespace at { namespace cuda {
inline cudaDeviceProp *getDeviceProperties(int device) {
    cudaDeviceProp *properties = new cudaDeviceProp;
    cudaGetDeviceProperties(properties, device);
    return properties;
}
inline cudaDeviceProp *getCurrentDeviceProperties() { return getDeviceProperties(0); }
struct CUDAEvent {
    cudaEvent_t handle;
    CUDAEvent(unsigned flags = cudaEventDisableTiming) { cudaEventCreateWithFlags(&handle, flags); }
    operator cudaEvent_t() const { return handle; }
    cudaEvent_t event() const { return handle; }
    void record(cudaStream_t stream = nullptr) { cudaEventRecord(handle, stream); }
    void block(cudaStream_t stream) { cudaStreamWaitEvent(stream, handle, 0); }
    void synchronize() const { cudaEventSynchronize(handle); }
    bool query() const { return cudaEventQuery(handle) == cudaSuccess; }
    float elapsed_time(const CUDAEvent &) const;
};
inline int warp_size() { return 32; }
inline bool is_available() { return true; }
::cublasContext *getCurrentCUDABlasHandle();
template <class T> __LL_ANYWHERE T ATenCeilDiv(T a, T b) { return (a + b - 1) / b; }
} }
template <class T> __LL_ANYWHERE T THCCeilDiv(T a, T b) { return (a + b - 1) / b; }

#ifdef __CUDA__
/* PyTorch adds atomicAdd for the types that CUDA lacks. */
#define __LL_ATOMIC_ADD(T)                                  \
    inline __device__ T atomicAdd(T *address, T value) {    \
        __ll_read(address, sizeof(T));                      \
        __ll_write(address, sizeof(T));                     \
        return *address;                                    \
    }
__LL_ATOMIC_ADD(c10::Half) __LL_ATOMIC_ADD(c10::BFloat16) __LL_ATOMIC_ADD(bool) __LL_ATOMIC_ADD(uint8_t)
__LL_ATOMIC_ADD(int8_t) __LL_ATOMIC_ADD(int16_t) __LL_ATOMIC_ADD(int64_t)
template <class T, class V> __device__ T gpuAtomicAdd(T *address, V value) { return atomicAdd(address, (T)value); }
template <class T, class V> __device__ void gpuAtomicAddNoReturn(T *address, V value) { atomicAdd(address, (T)value); }
/* Only the access matters, and it is the same for every operation. */
template <class T, class V> __device__ T gpuAtomicMax(T *address, V value) { return gpuAtomicAdd(address, value); }
template <class T, class V> __device__ T gpuAtomicMin(T *address, V value) { return gpuAtomicAdd(address, value); }
template <class T, class V> __device__ T gpuAtomicMul(T *address, V value) { return gpuAtomicAdd(address, value); }
namespace at { namespace native {
template <class T, class I> __device__ void fastAtomicAdd(T *first, I index, const I, T value, bool) {
    gpuAtomicAddNoReturn(first + index, value);
}
} }

template <class T> __device__ T __from_another_lane(T);
#define __LL_WARP_SHUFFLE(name) \
    template <class T> __device__ T name(T value, int, int = 32, unsigned = ~0u) { return __from_another_lane(value); }
__LL_WARP_SHUFFLE(WARP_SHFL) __LL_WARP_SHUFFLE(WARP_SHFL_UP) __LL_WARP_SHUFFLE(WARP_SHFL_DOWN)
__LL_WARP_SHUFFLE(WARP_SHFL_XOR)
#endif
