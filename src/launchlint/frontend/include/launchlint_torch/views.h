/* Views: another shape over the same memory. */
#pragma once
#pragma clang system_header

namespace at {
/* A tensor's sizes and strides, copied out to be rearranged. */
struct __View {
    const Tensor &base;
    IntArrayRef sizes;
    int64_t *strides, offset;
    explicit __View(const Tensor &base) : base(base), strides(new int64_t[__most_axes]), offset(0) {
        const __Shape *shape = base.__extents().shape;
        const int64_t *given = base.__strided() ? base.impl->strides : shape->inner;
        sizes.count = base.dim();
        for (int k = 0; k < __most_axes; k++) sizes.values[k] = shape->sizes[k], strides[k] = given[k];
    }
    void set(int64_t axis, int64_t size, int64_t stride) {
        for (int k = 0; k < __most_axes; k++)
            if (k == axis) sizes.values[k] = size, strides[k] = stride;
    }
    Tensor finish(bool stays_dense) const {
        char *data = (char *)base.__viewed() + offset * base.element_size();
        Tensor view = Tensor::__over(data, sizes.__extents(), base.scalar_type(), base.__where());
        view.impl->inherited = base.__inherited();
        if (!stays_dense || base.__strided()) view.impl->strides = strides, view.impl->layout = __strided_view;
        return view;
    }
    Tensor reordered() const {
        Tensor view = finish(false);
        if (!base.__strided() || base.__permuted()) view.impl->layout = __permuted_axes;
        return view;
    }
};

/* A view may be contiguous after all. The stride of an axis of size 1 does not count. */
inline bool Tensor::__row_major() const {
    const __Shape *shape = __extents().shape;
    bool dense = true;
    for (int k = 0; k < __most_axes; k++)
        dense = dense && (k >= shape->dim || shape->sizes[k] == 1 || impl->strides[k] == shape->inner[k]);
    return dense || shape->numel == 0;
}

inline int64_t Tensor::__span(const int64_t *strides) const {
    const __Shape *shape = __extents().shape;
    int64_t span = 1;
    for (int k = 0; k < __most_axes; k++)
        span += k < shape->dim ? (shape->sizes[k] - 1) * strides[k] : 0;
    return shape->numel ? span : 0;
}

/* The second axis moves fastest, and the others keep their order. */
inline int64_t __channels_last_stride(const __Shape *shape, int axis) {
    return axis == 0 ? shape->inner[0] : axis == 1 ? 1 : shape->inner[axis] * shape->sizes[1];
}

inline void Tensor::__put_channels_last() const {
    int64_t *strides = new int64_t[__most_axes], axes = dim();
    TORCH_CHECK(axes == 4 || axes == 5);
    for (int k = 0; k < __most_axes; k++) strides[k] = __channels_last_stride(impl->extents.shape, k);
    impl->strides = strides, impl->layout = __permuted_axes;
}

inline bool Tensor::__has_channels_last(MemoryFormat format) const {
    const __Shape *shape = __extents().shape;
    const int64_t *strides = __strided() ? impl->strides : shape->inner;
    int axes = format == MemoryFormat::ChannelsLast ? 4 : 5;
    bool same = dim() == axes;
    for (int k = 0; k < axes; k++) same = same && (shape->sizes[k] == 1 || strides[k] == __channels_last_stride(shape, k));
    return same;
}

/* Once a program reads a caller's strides, the raw pointer has the memory that those reach. That is
   known if it read them all. */
inline void Tensor::__follow_strides() const {
    const __Callers &use = impl->callers;
    int64_t axes = 0;
    for (int k = 1; k <= __most_axes; k++) axes = __ll_certain(impl->dim == k) ? k : axes;
    bool all = axes && __ll_certain(use.asked == (1 << axes) - 1);
    int64_t reach = 1;
    for (int k = 0; all && k < axes; k++) reach += (impl->sizes[k] - 1) * use.strides[k];
    if (!all) reach = impl->layout == __contiguous ? numel() : __ll_opaque(1, INT64_MAX / 16);
    __ll_strided_buffer(impl->data, reach, use.item);
}

inline int64_t Tensor::stride(int64_t axis) const {
    if (__ours() || __ll_certain(__gapless())) return __inherited() == __contiguous ? __stride(axis) : __ll_opaque(0, INT64_MAX);
    axis = __extents().axis(axis);
    int64_t given = __ll_stride(__at_axis(impl->callers.strides, axis));
    __ll_assume(impl->layout != __contiguous || given == __stride(axis));
    impl->callers.start().asked |= __ll_certain(axis < __most_axes) ? 1 << axis : 1 << __most_axes;
    if (impl->callers.item) __follow_strides();
    return given;
}

inline IntArrayRef Tensor::strides() const {
    __View view(*this);
    for (int k = 0; k < __most_axes; k++) {
        bool exists = !__ours() && __ll_certain(k < view.sizes.count);
        view.sizes.values[k] = exists ? stride(k) : __inherited() == __contiguous ? view.strides[k] : __ll_opaque(0, INT64_MAX);
    }
    return view.sizes;
}

inline Tensor Tensor::view(IntArrayRef sizes) const {
    if (__strided()) return __derived();
    /* With a -1 among the sizes, their product is minus that of the others. */
    int64_t product = sizes.__product();
    for (int k = 0; k < __most_axes && k < sizes.count; k++)
        if (sizes.values[k] == -1) {
            TORCH_CHECK(product != 0);
            sizes.values[k] = numel() / -product;
        }
    __Extents extents = sizes.__extents();
    TORCH_CHECK(extents.shape->numel == numel());
    Tensor view = __over(__viewed(), extents, scalar_type(), __where());
    view.impl->inherited = __inherited();
    return view;
}

inline Tensor Tensor::flatten(int64_t first, int64_t last) const {
    if (first == 0 && last == -1) return reshape(numel());
    first = __extents().axis(first), last = __extents().axis(last);
    IntArrayRef old = __View(*this).sizes, sizes = old;
    int64_t merged = 1;
    for (int k = 0; k < __most_axes; k++) merged *= k >= first && k <= last ? old.values[k] : 1;
    for (int k = 0; k < __most_axes; k++)
        sizes.values[k] = k < first ? old.values[k] : k == first ? merged : old[k + last - first];
    sizes.count -= last - first;
    return reshape(sizes);
}

inline Tensor Tensor::unsqueeze(int64_t axis) const {
    __View view(*this);
    view.sizes.count++;
    if (axis < 0) axis += view.sizes.count;
    for (int k = __most_axes - 1; k > 0; k--)
        if (k > axis) view.sizes.values[k] = view.sizes.values[k - 1], view.strides[k] = view.strides[k - 1];
    view.set(axis, 1, 1);
    return view.finish(true);
}

inline Tensor Tensor::permute(IntArrayRef order) const {
    __ll_assume(__extents().shape->dim == order.count);
    __View view(*this);
    view.sizes.count = order.count;
    for (int k = 0; k < __most_axes && k < order.count; k++)
        view.sizes.values[k] = size(order.values[k]), view.strides[k] = __stride(order.values[k]);
    return view.reordered();
}

inline Tensor Tensor::transpose(int64_t first, int64_t second) const {
    __View view(*this);
    view.set(__extents().axis(first), size(second), __stride(second));
    view.set(__extents().axis(second), size(first), __stride(first));
    return view.reordered();
}

inline Tensor Tensor::select(int64_t axis, int64_t position) const {
    axis = __extents().axis(axis);
    int64_t length = size(axis);
    if (position < 0) position += length;
    TORCH_CHECK(position >= 0 && position < length);
    __View view(*this);
    view.offset = position * __stride(axis);
    view.sizes.count--;
    for (int k = 0; k + 1 < __most_axes; k++)
        if (k >= axis) view.sizes.values[k] = view.sizes.values[k + 1], view.strides[k] = view.strides[k + 1];
    return view.finish(axis == 0);
}

inline Tensor Tensor::slice(int64_t axis, int64_t start, int64_t end, int64_t step) const {
    axis = __extents().axis(axis);
    int64_t length = size(axis), stride = __stride(axis);
    if (start < 0) start += length;
    if (end < 0) end += length;
    start = start < 0 ? 0 : start > length ? length : start;
    end = end < start ? start : end > length ? length : end;
    __View view(*this);
    view.offset = start * stride;
    view.set(axis, (end - start + step - 1) / step, stride * step);
    return view.finish(axis == 0 && step == 1);
}

inline Tensor Tensor::narrow(int64_t axis, int64_t start, int64_t length) const {
    if (start < 0) start += size(axis);
    TORCH_CHECK(start >= 0 && length >= 0 && start + length <= size(axis));
    return slice(axis, start, start + length);
}
}  // namespace at
