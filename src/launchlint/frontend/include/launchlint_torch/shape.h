/* Shapes. An unseen caller's shape is made of inputs, and these functions tie them together. */
#pragma once
#pragma clang system_header

namespace c10 {
constexpr int __most_axes = 8;

/* `values[axis]`, never at a symbolic offset. */
inline int64_t __at_axis(const int64_t *v, int64_t axis) {
    return axis == 0 ? v[0] : axis == 1 ? v[1] : axis == 2 ? v[2] : axis == 3 ? v[3]
         : axis == 4 ? v[4] : axis == 5 ? v[5] : axis == 6 ? v[6] : v[7];
}

/* inner[k] is the product of the sizes after axis k, which is also its dense stride. */
struct __Shape { int64_t dim, numel, sizes[__most_axes], inner[__most_axes]; };

/* In a caller's shape, the products are inputs of their own. Each is assumed equal to its factors
   only once the program reads one of those, so code that uses only numel() stays linear. */
struct __Extents {
    const __Shape *shape;
    bool from_caller;

    int64_t outer(int k) const { return k == 0 ? shape->numel : shape->inner[k - 1]; }
    bool factored(int k) const { return outer(k) == shape->sizes[k] * shape->inner[k]; }
    int64_t dim() const {
        int64_t dim = shape->dim;
        if (!from_caller) return dim;
        __ll_assume(dim <= __most_axes && (dim != 0 || shape->numel == 1));
        for (int k = 0; k < __most_axes; k++)
            __ll_assume((k >= dim || factored(k)) && (k + 1 != dim || shape->inner[k] == 1));
        return dim;
    }
    /* The axis counted from the front. Naming it implies that it exists. */
    int64_t axis(int64_t given) const {
        if (given < 0) {
            int64_t axis = given + dim();
            if (from_caller) __ll_assume(axis >= 0);
            return axis;
        }
        if (!from_caller) return given;
        __ll_assume(given < shape->dim);
        for (int k = 0; k < __most_axes && k <= given; k++) __ll_assume(factored(k));
        return given;
    }
    int64_t size(int64_t given) const { return __at_axis(shape->sizes, axis(given)); }
    int64_t dense_stride(int64_t given) const { return __at_axis(shape->inner, axis(given)); }
};

/* A list of sizes, held by value; or a tensor's own sizes, if `of.shape` is set. */
struct IntArrayRef {
    using value_type = int64_t;
    int64_t count, values[__most_axes];
    __Extents of;
    IntArrayRef() : count(0), values{}, of{nullptr, false} {}
    template <class... A, class = std::enable_if_t<((__is_convertible_to(A, int64_t) && !__is_class(A)) && ...)>>
    IntArrayRef(A... each) : count(sizeof...(A)), values{(int64_t)each...}, of{nullptr, false} {}
    IntArrayRef(const int64_t *first, size_t count) : count(count), values{}, of{nullptr, false} {
        for (int k = 0; k < __most_axes && k < this->count; k++) values[k] = first[k];
    }
    IntArrayRef(const std::vector<int64_t> &list) : IntArrayRef(list.data(), list.size()) {}
    template <size_t N> IntArrayRef(const std::array<int64_t, N> &list) : IntArrayRef(list.data(), N) {}
    template <size_t N> IntArrayRef(const int64_t (&list)[N]) : IntArrayRef(list, N) {}
    explicit IntArrayRef(__Extents of) : count(0), values{}, of(of) {}

    size_t size() const { return of.shape ? of.dim() : count; }
    bool empty() const { return size() == 0; }
    int64_t operator[](int64_t k) const { return of.shape ? of.size(k) : __at_axis(values, k); }
    int64_t at(int64_t k) const { return (*this)[k]; }
    int64_t front() const { return (*this)[0]; }
    int64_t back() const { return (*this)[size() - 1]; }
    const int64_t *__values() const { return of.shape ? of.shape->sizes : values; }
    const int64_t *data() const { return size(), __values(); }
    const int64_t *begin() const { return data(); }
    const int64_t *end() const { return __values() + size(); }
    std::vector<int64_t> vec() const { return std::vector<int64_t>(begin(), end()); }
    IntArrayRef slice(size_t first, size_t length) const { return IntArrayRef(data() + first, length); }
    IntArrayRef slice(size_t first) const { return slice(first, size() - first); }
    int64_t __product() const {
        if (of.shape) return of.shape->numel;
        int64_t product = 1;
        for (int k = 0; k < __most_axes; k++) product *= k < count ? values[k] : 1;
        return product;
    }
    bool equals(const IntArrayRef &other) const {
        int64_t length = size();
        /* The products add nothing, but spare the solver from deriving them. */
        bool same = length == (int64_t)other.size() && __product() == other.__product();
        for (int k = 0; k < __most_axes; k++)
            same = same && (k >= length || __values()[k] == other.__values()[k]);
        return same;
    }
    __Extents __extents() const {
        if (of.shape) return of;
        __Shape *shape = new __Shape;
        int64_t product = 1;
        for (int k = __most_axes - 1; k >= 0; k--) {
            shape->inner[k] = product;
            shape->sizes[k] = k < count ? values[k] : 1;
            TORCH_CHECK(shape->sizes[k] >= 0);
            product *= shape->sizes[k];
        }
        shape->dim = count;
        shape->numel = product;
        return {shape, false};
    }
};
inline bool operator==(const IntArrayRef &a, const IntArrayRef &b) { return a.equals(b); }
inline bool operator!=(const IntArrayRef &a, const IntArrayRef &b) { return !a.equals(b); }
std::ostream &operator<<(std::ostream &, const IntArrayRef &);
using IntList = IntArrayRef;
using SymIntArrayRef = IntArrayRef;
using SymInt = int64_t;
using DimVector = std::vector<int64_t>;
inline int64_t maybe_wrap_dim(int64_t axis, int64_t dim, bool = true) {
    if (dim < 1) dim = 1;
    TORCH_CHECK(axis >= -dim && axis < dim);
    return axis < 0 ? axis + dim : axis;
}
inline int64_t multiply_integers(const IntArrayRef &sizes) { return sizes.__product(); }

template <class T> struct __ListOf { using type = std::vector<T>; };
template <> struct __ListOf<int64_t> { using type = IntArrayRef; };
template <class T> using ArrayRef = typename __ListOf<T>::type;

template <class T> struct __Range {
    struct iterator {
        T value;
        T operator*() const { return value; }
        void operator++() { ++value; }
        bool operator!=(const iterator &end) const { return value < end.value; }
    };
    T first, last;
    iterator begin() const { return {first}; }
    iterator end() const { return {last}; }
};
template <class T> __Range<T> irange(T last) { return {T(), last}; }
template <class F, class T> __Range<T> irange(F first, T last) { return {(T)first, last}; }
}  // namespace c10
