/* at::Tensor: one pointer, to a record that an unseen caller or one of these functions made. */
#pragma once
#pragma clang system_header

namespace at {
/* In a caller's record every integer is an input, so none can say who made it. `self` does: it
   points back at the record only if we wrote it. Codes start at 1, as ordinary inputs do. */
struct TensorImpl : __Shape {
    void *data;
    int64_t dtype;   /* the ScalarType, plus 1 */
    int64_t layout;  /* 1 if contiguous; in our views, 3 if only the axes' order differs */
    const TensorImpl *self;
    __Placement placement; /* only in a caller's record */
    /* The rest has a meaning only in a record that we wrote. */
    __Extents extents;
    const int64_t *strides; /* null if dense */
    DeviceType device;
};

/* An address that nothing is known about. */
void *__unknown_data();

/* Operations whose values do not matter here, by what is known of their result. */
#define __LL_ELEMENTWISE_OPERATIONS(_)                                                          \
    _(abs) _(neg) _(relu) _(floor) _(ceil) _(round) _(sign) _(square) _(clamp) _(clamp_min) _(clamp_max)
#define __LL_FLOATING_OPERATIONS(_)                                                             \
    _(exp) _(log) _(sqrt) _(rsqrt) _(sin) _(cos) _(tanh) _(sigmoid) _(reciprocal)
#define __LL_SAME_SHAPE_OPERATIONS(_)                                                           \
    _(flip) _(roll) _(tril) _(triu) _(softmax) _(log_softmax) _(masked_fill) _(scatter)         \
    _(scatter_add) _(index_add) _(index_put) _(index_fill) _(index_copy)
#define __LL_UNKNOWN_OPERATIONS(_)                                                              \
    _(add) _(sub) _(mul) _(div) _(pow) _(remainder) _(fmod) _(lt) _(le) _(gt) _(ge) _(eq) _(ne) \
    _(logical_and) _(logical_or) _(logical_not) _(isnan) _(isfinite) _(sum) _(prod) _(mean)     \
    _(norm) _(var) _(any) _(all) _(amax) _(amin) _(argmax) _(argmin) _(argsort) _(cumsum)       \
    _(cumprod) _(nonzero) _(bincount) _(index) _(index_select) _(masked_select) _(gather)       \
    _(where) _(mm) _(bmm) _(matmul) _(addmm) _(baddbmm) _(dot) _(cross) _(inverse) _(maximum)   \
    _(minimum) _(repeat) _(repeat_interleave) _(expand) _(expand_as) _(as_strided) _(diag)     \
    _(movedim) _(unflatten) _(unfold) _(view_as_real) _(view_as_complex)
#define __LL_PAIR_OPERATIONS(_) _(sort) _(topk) _(kthvalue)
#define __LL_LIST_OPERATIONS(_) _(split) _(chunk) _(unbind)
#define __LL_IN_PLACE_OPERATIONS(_)                                                             \
    _(zero_) _(fill_) _(copy_) _(add_) _(sub_) _(mul_) _(div_) _(neg_) _(clamp_) _(addmm_)      \
    _(addcmul_) _(masked_fill_) _(index_put_) _(index_add_) _(index_fill_) _(index_copy_)       \
    _(scatter_) _(scatter_add_) _(uniform_) _(normal_) _(random_) _(bernoulli_)
#define __LL_IGNORED __Ignored = {}, __Ignored = {}, __Ignored = {}, __Ignored = {}

template <class T> struct MaybeOwned {
    T held;
    const T &operator*() const { return held; }
    const T *operator->() const { return &held; }
};

class Tensor {
public:
    TensorImpl *impl;
    Tensor() : impl(nullptr) {}

    static Tensor __over(void *data, __Extents extents, ScalarType type, DeviceType device) {
        Tensor tensor;
        tensor.impl = new TensorImpl;
        tensor.__bind(data, extents, type, device);
        return tensor;
    }
    void __bind(void *data, __Extents extents, ScalarType type, DeviceType device) const {
        impl->data = data;
        impl->dtype = (int64_t)type + 1;
        impl->layout = 1;
        impl->self = impl;
        impl->extents = extents;
        impl->strides = nullptr;
        impl->device = device;
    }
    static Tensor __allocate(__Extents extents, TensorOptions options) {
        size_t bytes = extents.shape->numel * elementSize(options.code);
        void *data;
        if (options.kind != kCPU) cudaMalloc(&data, bytes);
        else if (options.pinned) cudaMallocHost(&data, bytes);
        else data = malloc(bytes);
        return __over(data, extents, options.code, options.kind);
    }
    static Tensor __unknown(DeviceType device) {
        __Shape *shape = new __Shape;
        shape->dim = __ll_opaque(0, __most_axes);
        shape->numel = __ll_opaque(0, INT64_MAX);
        for (int k = 0; k < __most_axes; k++)
            shape->sizes[k] = __ll_opaque(0, INT64_MAX), shape->inner[k] = __ll_opaque(0, INT64_MAX);
        return __over(__unknown_data(), {shape, false}, (ScalarType)__ll_opaque(0, 29), device);
    }
    bool __ours() const { return impl->self == impl; }
    __Extents __extents() const { return __ours() ? impl->extents : __Extents{impl, true}; }
    DeviceType __device() const { return __ours() ? impl->device : impl->placement.known(); }
    Tensor __derived() const { return __unknown(__device()); }
    std::tuple<Tensor, Tensor> __pair() const { return std::make_tuple(__derived(), __derived()); }
    Tensor __like(TensorOptions given = {}) const {
        Tensor like = __allocate(__extents(), options().merge_in(given));
        if (__permuted() && !given.row_major) like.impl->strides = impl->strides, like.impl->layout = 3;
        return like;
    }
    Tensor &__written() const {
        if (!__strided() || __permuted()) __ll_fill(data_ptr(), nbytes());
        else __ll_fill(impl->data, __span() * element_size());
        return const_cast<Tensor &>(*this);
    }
    bool __strided() const { return __ours() && impl->strides; }
    bool __permuted() const { return __strided() && impl->layout == 3; }
    bool __row_major() const;
    int64_t __span() const;
    /* A caller's tensor is taken as dense: its layout does not change which indices are valid. */
    int64_t __stride(int64_t axis) const {
        __Extents extents = __extents();
        return __strided() ? __at_axis(impl->strides, extents.axis(axis)) : extents.dense_stride(axis);
    }

    bool defined() const { return impl != nullptr; }
    int64_t dim() const { return __extents().dim(); }
    int64_t ndimension() const { return dim(); }
    int64_t numel() const { return __extents().shape->numel; }
    int64_t size(int64_t axis) const { return __extents().size(axis); }
    int64_t sym_size(int64_t axis) const { return size(axis); }
    IntArrayRef sizes() const { return IntArrayRef(__extents()); }
    int64_t stride(int64_t axis) const {
        return __ours() || impl->layout == 1 ? __stride(axis) : __ll_opaque(0, INT64_MAX);
    }
    IntArrayRef strides() const;
    int64_t storage_offset() const { return __ll_opaque(0, INT64_MAX); }
    bool is_contiguous(MemoryFormat format = MemoryFormat::Contiguous) const {
        if (format != MemoryFormat::Contiguous) return __ll_opaque(0, 1);
        return __strided() ? __row_major() : impl->layout == 1;
    }
    bool is_non_overlapping_and_dense() const { return is_contiguous() || __ll_opaque(0, 1); }
    MemoryFormat suggest_memory_format() const { return MemoryFormat::Contiguous; }
    bool is_same_size(const Tensor &other) const { return sizes() == other.sizes(); }
    bool is_same(const Tensor &other) const { return impl == other.impl; }

    ScalarType scalar_type() const {
        if (!__ours()) __ll_assume(impl->dtype >= 1 && impl->dtype <= 30);
        return (ScalarType)(impl->dtype - 1);
    }
    TypeMeta dtype() const { return scalar_type(); }
    bool is_floating_point() const { return isFloatingType(scalar_type()); }
    bool is_complex() const { return isComplexType(scalar_type()); }
    int64_t element_size() const { return elementSize(scalar_type()); }
    size_t itemsize() const { return element_size(); }
    size_t nbytes() const { return numel() * element_size(); }
    Device device() const {
        Device where = __device();
        if (!__ours()) where.of = &impl->placement;
        return where;
    }
    int64_t get_device() const { return device().index(); }
    DeviceType __asked_device() const { return __ours() ? impl->device : impl->placement.ask(); }
    bool is_cuda() const { return __asked_device() == kCUDA; }
    bool is_cpu() const { return __asked_device() == kCPU; }
    bool is_pinned() const { return is_cpu() && __ll_opaque(0, 1); }
    void record_stream(__Ignored) const {}
    bool is_sparse() const { return false; }
    Layout layout() const { return kStrided; }
    bool requires_grad() const { return __ll_opaque(0, 1); }
    TensorOptions options() const { return TensorOptions(scalar_type()).device(__device()); }
    DeprecatedTypeProperties type() const { return DeprecatedTypeProperties(options(), device()); }

    /* A caller's tensor on the CPU may be pinned or not, so nothing is known of its memory. */
    void *__callers_data(size_t bytes) const {
        return impl->placement.known() == kCPU ? __unknown_data() : __ll_caller_buffer(impl->data, bytes, 1);
    }
    void *data_ptr() const { return __ours() ? impl->data : __callers_data(nbytes()); }
    void *mutable_data_ptr() const { return data_ptr(); }
    const void *const_data_ptr() const { return data_ptr(); }
    template <class T> void __holds() const {
        constexpr ScalarType code = CppTypeToScalarType<T>::value;
        __ll_assume(code == ScalarType::Undefined || impl->dtype == (int64_t)code + 1);
    }
    template <class T> T *data_ptr() const {
        __holds<T>();
        return (T *)(__ours() ? impl->data : __callers_data(numel() * sizeof(T)));
    }
    template <class T> T *data() const { return data_ptr<T>(); }
    template <class T> T *mutable_data_ptr() const { return data_ptr<T>(); }
    template <class T> const T *const_data_ptr() const { return data_ptr<T>(); }
    template <class T> static T __loaded();
    template <class T> T item() const { return __loaded<T>(); }
    Scalar item() const { return __loaded<Scalar>(); }
    bool equal(const Tensor &) const { return __ll_opaque(0, 1); }

    template <class Accessor, size_t N, class T> Accessor __accessor(T *data) const {
        __Extents extents = __extents();
        int64_t sizes[N], strides[N];
        __ll_assume(extents.shape->dim == N);
        if (extents.from_caller) __ll_assume(extents.shape->inner[N - 1] == 1);
        sizes[N - 1] = size(N - 1), strides[N - 1] = __strided() ? impl->strides[N - 1] : 1;
        for (int k = (int)N - 2; k >= 0; k--) {
            sizes[k] = extents.shape->sizes[k];
            strides[k] = __strided() ? impl->strides[k] : strides[k + 1] * sizes[k + 1];
        }
        return Accessor(data, sizes, strides);
    }
    /* This one is for the host, so it says that a caller's tensor is not on the device. */
    template <class T, size_t N> TensorAccessor<T, N> accessor() const {
        return __accessor<TensorAccessor<T, N>, N>(__ours() ? data_ptr<T>() : (T *)__unknown_data());
    }
    template <class T, size_t N, template <class> class Traits = DefaultPtrTraits, class Index = int64_t>
    PackedTensorAccessor<T, N, Traits, Index> packed_accessor() const {
        return __accessor<PackedTensorAccessor<T, N, Traits, Index>, N>(data_ptr<T>());
    }
    template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
    PackedTensorAccessor32<T, N, Traits> packed_accessor32() const {
        return packed_accessor<T, N, Traits, int32_t>();
    }
    template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
    PackedTensorAccessor64<T, N, Traits> packed_accessor64() const {
        return packed_accessor<T, N, Traits, int64_t>();
    }

    /* A caller's tensor stands for its own dense copy. */
    Tensor contiguous(MemoryFormat format = MemoryFormat::Contiguous) const {
        if (format != MemoryFormat::Contiguous) return __derived();
        if (__ours()) return impl->layout == 1 ? *this : clone(format);
        __ll_assume(impl->layout == 1);
        return *this;
    }
    MaybeOwned<Tensor> expect_contiguous() const { return {contiguous()}; }
    Tensor clone(__Format format = {}) const { return __like(format.value).__written(); }
    Tensor detach() const { return *this; }
    Tensor data() const { return *this; }
    Tensor &requires_grad_(bool = true) { return *this; }
    Tensor to(TensorOptions given, bool = false, bool copy = false) const {
        bool retyped = given.typed && given.code != scalar_type();
        bool moved = given.placed && given.kind != __device();
        /* Copying whenever the type may change keeps the result one buffer. */
        if (given.typed && !__ours()) return __like(given).__written();
        return retyped || moved || copy ? __like(given).__written() : *this;
    }
    Tensor to(Device device, ScalarType type, bool = false, bool = false) const {
        return to(TensorOptions(type).device(device));
    }
    Tensor to(const char *device) const { return to(TensorOptions(Device(device))); }
    Tensor to(const Tensor &other) const { return to(other.options()); }
    Tensor toType(ScalarType type) const { return to(type); }
    Tensor type_as(const Tensor &other) const { return to(other); }
    Tensor cuda() const { return to(kCUDA); }
    Tensor cpu() const { return to(kCPU); }
    Tensor pin_memory() const { return __like(TensorOptions().pinned_memory(true)).__written(); }
    Tensor new_empty(IntArrayRef sizes, TensorOptions given = {}) const {
        return __allocate(sizes.__extents(), options().merge_in(given));
    }
    Tensor new_zeros(IntArrayRef sizes, TensorOptions given = {}) const { return new_empty(sizes, given).__written(); }
    Tensor new_ones(IntArrayRef sizes, TensorOptions given = {}) const { return new_zeros(sizes, given); }
    Tensor new_full(IntArrayRef sizes, Scalar, TensorOptions given = {}) const { return new_zeros(sizes, given); }
    Tensor &resize_(IntArrayRef sizes, __Ignored = {}) const {
        Tensor fresh = new_zeros(sizes);
        __bind(fresh.impl->data, fresh.impl->extents, scalar_type(), __device());
        return const_cast<Tensor &>(*this);
    }
    Tensor &resize_as_(const Tensor &other) const { return resize_(other.sizes()); }

    Tensor view(IntArrayRef sizes) const;
    Tensor reshape(IntArrayRef sizes) const { return contiguous().view(sizes); }
    Tensor view_as(const Tensor &other) const { return view(other.sizes()); }
    Tensor reshape_as(const Tensor &other) const { return reshape(other.sizes()); }
    Tensor flatten(int64_t first = 0, int64_t last = -1) const;
    Tensor unsqueeze(int64_t axis) const;
    Tensor squeeze(int64_t axis) const { return size(axis) == 1 ? select(axis, 0) : *this; }
    Tensor squeeze() const { return __derived(); }
    Tensor permute(IntArrayRef order) const;
    Tensor transpose(int64_t first, int64_t second) const;
    Tensor t() const { return transpose(0, -1); }
    Tensor &transpose_(int64_t first, int64_t second) const {
        *impl = *transpose(first, second).impl;
        impl->self = impl;
        return const_cast<Tensor &>(*this);
    }
    Tensor select(int64_t axis, int64_t position) const;
    Tensor narrow(int64_t axis, int64_t start, int64_t length) const;
    Tensor slice(int64_t axis = 0, int64_t start = 0, int64_t end = INT64_MAX, int64_t step = 1) const;
    Tensor operator[](int64_t position) const { return select(0, position); }
    Tensor operator[](const Tensor &) const { return __derived(); }

#define __LL_METHOD(name) Tensor name(__LL_IGNORED) const { return clone(); }
    __LL_ELEMENTWISE_OPERATIONS(__LL_METHOD)
#undef __LL_METHOD
    ScalarType __floating_type() const { return is_floating_point() || is_complex() ? scalar_type() : kFloat; }
#define __LL_METHOD(name) Tensor name(__LL_IGNORED) const { return __like(__floating_type()).__written(); }
    __LL_FLOATING_OPERATIONS(__LL_METHOD)
#undef __LL_METHOD
#define __LL_METHOD(name) Tensor name(__LL_IGNORED) const { return clone(MemoryFormat::Contiguous); }
    __LL_SAME_SHAPE_OPERATIONS(__LL_METHOD)
#undef __LL_METHOD
#define __LL_METHOD(name) Tensor name(__LL_IGNORED) const { return __derived(); }
    __LL_UNKNOWN_OPERATIONS(__LL_METHOD)
#undef __LL_METHOD
#define __LL_METHOD(name) Tensor &name(__LL_IGNORED) const { return __written(); }
    __LL_IN_PLACE_OPERATIONS(__LL_METHOD)
#undef __LL_METHOD
#define __LL_METHOD(name) std::vector<Tensor> name(__LL_IGNORED) const;
    __LL_LIST_OPERATIONS(__LL_METHOD)
#undef __LL_METHOD
#define __LL_METHOD(name) auto name(__LL_IGNORED) const { return __pair(); }
    __LL_PAIR_OPERATIONS(__LL_METHOD)
#undef __LL_METHOD
    Tensor max() const { return __derived(); }
    Tensor min() const { return __derived(); }
    Tensor max(const Tensor &) const { return __derived(); }
    Tensor min(const Tensor &) const { return __derived(); }
    auto max(int64_t, bool = false) const { return __pair(); }
    auto min(int64_t, bool = false) const { return __pair(); }
    Tensor operator-() const { return clone(); }
    Tensor operator~() const { return clone(); }
    Tensor &operator=(Scalar) && { return __written(); }
    Tensor &operator+=(__Ignored) { return __written(); }
    Tensor &operator-=(__Ignored) { return __written(); }
    Tensor &operator*=(__Ignored) { return __written(); }
    Tensor &operator/=(__Ignored) { return __written(); }
};
using TensorBase = Tensor;
using TensorList = std::vector<Tensor>;
}  // namespace at
