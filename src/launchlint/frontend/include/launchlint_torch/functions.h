/* Factories, free forms of the tensor methods, and argument checks. */
#pragma once
#pragma clang system_header

namespace at {
inline Tensor empty(IntArrayRef sizes, TensorOptions options = {}, __Format format = {}) {
    return Tensor::__allocate(sizes.__extents(), options.memory_format(format.value));
}
inline Tensor empty_like(const Tensor &other, TensorOptions options = {}, __Format format = {}) {
    return other.__like(options.memory_format(format.value));
}
/* The storage ends at the last element that the strides reach. */
inline Tensor empty_strided(IntArrayRef sizes, IntArrayRef strides, TensorOptions options = {}) {
    int64_t *steps = new int64_t[__most_axes];
    for (int k = 0; k < __most_axes; k++) steps[k] = strides.values[k];
    Tensor tensor = Tensor::__over(nullptr, sizes.__extents(), options.code, options.device());
    TORCH_CHECK(tensor.dim() == (int64_t)strides.size());
    if (strides.of.shape) return tensor.__derived();
    tensor.impl->strides = steps, tensor.impl->layout = __strided_view;
    tensor.impl->data = empty(tensor.__span(steps), options).impl->data;
    return tensor;
}
#define __LL_FILLED_FACTORY(name)                                                              \
    inline Tensor name(IntArrayRef sizes, TensorOptions options = {}) {                        \
        return empty(sizes, options).__written();                                              \
    }                                                                                          \
    inline Tensor name##_like(const Tensor &other, TensorOptions options = {}, __Format format = {}) { \
        return empty_like(other, options, format.value).__written();                           \
    }
__LL_FILLED_FACTORY(zeros) __LL_FILLED_FACTORY(ones) __LL_FILLED_FACTORY(rand) __LL_FILLED_FACTORY(randn)

/* Without a dtype, these factories take their element type from the kind of their argument. */
template <class T> TensorOptions __typed_as(TensorOptions given) {
    ScalarType type = __is_same(T, bool) ? kBool : __is_integral(T) ? kLong : kFloat;
    return TensorOptions(type).merge_in(given);
}
template <class T> Tensor full(IntArrayRef sizes, T, TensorOptions options = {}) {
    return zeros(sizes, __typed_as<T>(options));
}
inline Tensor full_like(const Tensor &other, Scalar, TensorOptions options = {}, __Format format = {}) {
    return zeros_like(other, options, format.value);
}
template <class A, class B, class C, class = decltype(A() + B() + C())>
Tensor arange(A start, B end, C step, TensorOptions options = {}) {
    using T = decltype(start + end + step);
    int64_t count = __is_integral(T) ? ((int64_t)end - start + step + (step > 0 ? -1 : 1)) / step
                                     : __ll_opaque(0, INT64_MAX);
    return zeros(count, __typed_as<T>(options));
}
template <class A, class B, class = decltype(A() + B())>
Tensor arange(A start, B end, TensorOptions options = {}) { return arange(start, end, 1, options); }
template <class T> Tensor arange(T end, TensorOptions options = {}) { return arange(0, end, 1, options); }
/* kLong is only the default argument: other options without a dtype give floats. */
inline Tensor randint(int64_t, IntArrayRef sizes, TensorOptions options = kLong) { return zeros(sizes, options); }
inline Tensor randint(int64_t, int64_t, IntArrayRef sizes, TensorOptions options = kLong) { return zeros(sizes, options); }
inline Tensor randint_like(const Tensor &other, int64_t, TensorOptions options = {}) { return zeros_like(other, options); }
inline Tensor randint_like(const Tensor &other, int64_t, int64_t, TensorOptions options = {}) { return zeros_like(other, options); }
inline Tensor randperm(int64_t count, TensorOptions options = {}) { return full(count, 0, options); }
inline Tensor linspace(Scalar, Scalar, int64_t count, TensorOptions options = {}) { return zeros(count, options); }
inline Tensor eye(int64_t order, TensorOptions options = {}) { return zeros({order, order}, options); }
inline Tensor eye(int64_t rows, int64_t columns, TensorOptions options = {}) { return zeros({rows, columns}, options); }
inline Tensor scalar_tensor(Scalar, TensorOptions options = {}) { return zeros({}, options); }
inline Tensor tensor(__Ignored, TensorOptions options = {}) { return Tensor::__unknown(options.device()); }
inline Tensor from_blob(void *data, IntArrayRef sizes, TensorOptions options = {}) {
    return Tensor::__over(data, sizes.__extents(), options.code, options.device());
}
inline Tensor from_blob(void *, IntArrayRef, __Ignored, TensorOptions options) {
    return Tensor::__unknown(options.device());
}

#define __LL_FUNCTION(name) inline Tensor name(const Tensor &t, __LL_IGNORED) { return t.name(); }
__LL_ELEMENTWISE_OPERATIONS(__LL_FUNCTION)
__LL_FLOATING_OPERATIONS(__LL_FUNCTION)
__LL_FUNCTION(abs) __LL_FUNCTION(square)
__LL_SAME_SHAPE_OPERATIONS(__LL_FUNCTION)
__LL_UNKNOWN_OPERATIONS(__LL_FUNCTION)
#undef __LL_FUNCTION
inline Tensor clone(const Tensor &t, __Format format = {}) { return t.clone(format.value); }
#define __LL_FUNCTION(name) inline Tensor &name##_out(const Tensor &out, __LL_IGNORED) { return out.__filled_as_result(); }
__LL_FUNCTION(add) __LL_FUNCTION(mul) __LL_FUNCTION(sum) __LL_FUNCTION(cumsum) __LL_FUNCTION(mm)
__LL_FUNCTION(bmm) __LL_FUNCTION(addmm) __LL_FUNCTION(matmul) __LL_FUNCTION(index_select)
#undef __LL_FUNCTION
#define __LL_FUNCTION(name) inline auto name(const Tensor &t, __LL_IGNORED) { return t.__pair(); }
__LL_PAIR_OPERATIONS(__LL_FUNCTION)
__LL_FUNCTION(_unique)
#undef __LL_FUNCTION
#define __LL_FUNCTION(name)                                                                      \
    template <class A = nullopt_t, class B = nullopt_t>                                          \
    Tensor name(const Tensor &t, const A &low = nullopt, const B &high = nullopt) { return t.name(low, high); }
__LL_CLAMPING_OPERATIONS(__LL_FUNCTION)
#undef __LL_FUNCTION
#define __LL_FUNCTION(name) \
    template <class... A> auto name(const Tensor &t, A... rest) { return t.name(rest...); }
__LL_NORMALISING_OPERATIONS(__LL_FUNCTION)
__LL_FUNCTION(masked_fill) __LL_FUNCTION(max) __LL_FUNCTION(min) __LL_FUNCTION(flatten) __LL_FUNCTION(squeeze)
__LL_FUNCTION(unsqueeze) __LL_FUNCTION(transpose) __LL_FUNCTION(select) __LL_FUNCTION(narrow)
__LL_LIST_OPERATIONS(__LL_FUNCTION)
#undef __LL_FUNCTION
inline Tensor reshape(const Tensor &t, IntArrayRef sizes) { return t.reshape(sizes); }
inline int64_t numel(const Tensor &t) { return t.numel(); }
inline auto unique_dim(const Tensor &t, __LL_IGNORED) {
    return std::make_tuple(t.__derived(), t.__derived(), t.__derived());
}
/* A braced list or a container of tensors, which are all on one device. */
struct __TensorList {
    Tensor first;
    template <class... A> __TensorList(const Tensor &first, const A &...) : first(first) {}
    template <class List, class = decltype(std::declval<List>().begin())> __TensorList(const List &list) : first(*list.begin()) {}
};
inline Tensor cat(__TensorList tensors, __Ignored = {}) { return tensors.first.__derived(); }
inline Tensor stack(__TensorList tensors, __Ignored = {}) { return cat(tensors); }

/* One operand may be a single number on the CPU. */
inline Tensor __combined(const Tensor &a, const Tensor &b) { return (a.__device() == kCPU ? b : a).__derived(); }
#define __LL_TENSOR_OPERATOR(op)                                                       \
    inline Tensor operator op(const Tensor &a, const Tensor &b) { return __combined(a, b); } \
    inline Tensor operator op(const Tensor &a, Scalar) { return a.__derived(); }       \
    inline Tensor operator op(Scalar, const Tensor &b) { return b.__derived(); }
__LL_TENSOR_OPERATOR(+) __LL_TENSOR_OPERATOR(-) __LL_TENSOR_OPERATOR(*) __LL_TENSOR_OPERATOR(/)
__LL_TENSOR_OPERATOR(%) __LL_TENSOR_OPERATOR(&) __LL_TENSOR_OPERATOR(|) __LL_TENSOR_OPERATOR(<)
__LL_TENSOR_OPERATOR(<=) __LL_TENSOR_OPERATOR(>) __LL_TENSOR_OPERATOR(>=) __LL_TENSOR_OPERATOR(==)
__LL_TENSOR_OPERATOR(!=)
std::ostream &operator<<(std::ostream &, const Tensor &);

namespace indexing {
using Slice = __Ignored;
constexpr int None = 0, Ellipsis = 0;
}

using CheckedFrom = const char *;
struct TensorArg {
    Tensor tensor;
    TensorArg(const Tensor &tensor, const char *, int) : tensor(tensor) {}
    const Tensor *operator->() const { return &tensor; }
    const Tensor &operator*() const { return tensor; }
};
/* A braced list of arguments, reduced to the facts that the checks ask for. */
struct __TensorArgs {
    bool on_gpu, same_type, contiguous;
    template <class... A> __TensorArgs(const TensorArg &first, const A &...rest)
        : on_gpu((first->is_cuda() && ... && rest->is_cuda())),
          same_type(((rest->impl->dtype == first->impl->dtype) && ...)),
          contiguous((first->is_contiguous() && ... && rest->is_contiguous())) {}
};
inline void checkAllSameGPU(CheckedFrom, __TensorArgs all) { TORCH_CHECK(all.on_gpu); }
inline void checkAllSameType(CheckedFrom, __TensorArgs all) { TORCH_CHECK(all.same_type); }
inline void checkAllContiguous(CheckedFrom, __TensorArgs all) { TORCH_CHECK(all.contiguous); }
inline void checkSameGPU(CheckedFrom, TensorArg a, TensorArg b) { TORCH_CHECK(a->is_cuda() && b->is_cuda()); }
inline void checkSameType(CheckedFrom, TensorArg a, TensorArg b) { TORCH_CHECK(a->dtype() == b->dtype()); }
inline void checkSameSize(CheckedFrom, TensorArg a, TensorArg b) { TORCH_CHECK(a->sizes() == b->sizes()); }
inline void checkSameNumel(CheckedFrom, TensorArg a, TensorArg b) { TORCH_CHECK(a->numel() == b->numel()); }
inline void checkContiguous(CheckedFrom, TensorArg t) { TORCH_CHECK(t->is_contiguous()); }
inline void checkScalarType(CheckedFrom, TensorArg t, ScalarType type) { TORCH_CHECK(t->scalar_type() == type); }
inline void checkDim(CheckedFrom, TensorArg t, int64_t dim) { TORCH_CHECK(t->dim() == dim); }
inline void checkNumel(CheckedFrom, TensorArg t, int64_t numel) { TORCH_CHECK(t->numel() == numel); }
inline void checkSize(CheckedFrom, TensorArg t, IntArrayRef sizes) { TORCH_CHECK(t->sizes() == sizes); }
inline void checkSize(CheckedFrom, TensorArg t, int64_t axis, int64_t size) { TORCH_CHECK(t->size(axis) == size); }

inline Device device_of(const Tensor &t) { return t.device(); }
struct Context {
    void alertNotDeterministic(const char *) const {}
    bool deterministicAlgorithms() const { return __ll_opaque(0, 1); }
};
inline Context globalContext() { return {}; }
inline int get_num_threads() { return __ll_input("CPU threads", 1, 1024); }
template <class Body> void parallel_for(int64_t begin, int64_t end, int64_t, const Body &body) { body(begin, end); }
struct NoGradGuard {};
struct InferenceMode { InferenceMode(bool = true) {} };

struct PhiloxCudaState { uint64_t seed_, offset_; };
struct CUDAGeneratorImpl {
    std::mutex mutex_;
    PhiloxCudaState philox_cuda_state(uint64_t) const;
    std::pair<uint64_t, uint64_t> philox_engine_inputs(uint64_t) const;
};
struct Generator { template <class T> T *get() const { return new T; } };
template <class T> T *get_generator_or_default(__Ignored, __Ignored) { return new T; }
template <class T> T *check_generator(__Ignored) { return new T; }
namespace cuda {
namespace detail { inline Generator getDefaultCUDAGenerator(int = -1) { return {}; } }
namespace philox {
inline __LL_ANYWHERE std::tuple<uint64_t, uint64_t> unpack(PhiloxCudaState state) { return {state.seed_, state.offset_}; }
}
}
}  // namespace at

namespace torch { namespace autograd {
inline void increment_version(const Tensor &) {}
using Variable = Tensor;
using variable_list = std::vector<Tensor>;
using tensor_list = variable_list;

/* What `forward` saved is unknown to `backward`. */
struct __Saved {
    void operator=(__Ignored) const {}
    int64_t toInt() const;
    double toDouble() const;
    bool toBool() const;
    Tensor toTensor() const {
        Device where = kCUDA;
        where.source = __ll_opaque(1, 2);
        return Tensor::__unknown(where);
    }
};
struct AutogradContext {
    struct { __Saved operator[](__Ignored) const { return {}; } } saved_data;
    void save_for_backward(__Ignored) const {}
    void mark_non_differentiable(__Ignored) const {}
    void mark_dirty(__Ignored) const {}
    variable_list get_saved_variables() const;
    bool needs_input_grad(size_t) const;
};
template <class T> struct Function {
    template <class... A> static auto apply(A &&...arguments) {
        AutogradContext context;
        return T::forward(&context, (A &&)arguments...);
    }
};
} }
