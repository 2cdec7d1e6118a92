/* Element types and their codes. */
#pragma once
#pragma clang system_header

namespace c10 {
__LL_ANYWHERE unsigned short __encode(float);
__LL_ANYWHERE float __decode(unsigned short);

/* These have bodies, so that using an element of a buffer is an access to it. */
#define __LL_SMALL_FLOAT(Name)                                                          \
    struct alignas(2) Name {                                                            \
        unsigned short x;                                                               \
        Name() = default;                                                               \
        __LL_ANYWHERE Name(float value) : x(__encode(value)) {}                         \
        __LL_ANYWHERE operator float() const { return __decode(x); }                    \
        __LL_ANYWHERE explicit operator __half() const { return __decode(x); }          \
        __LL_ANYWHERE Name operator-() const { return -__decode(x); }                   \
        __LL_SMALL_FLOAT_OPERATOR(Name, +) __LL_SMALL_FLOAT_OPERATOR(Name, -)           \
        __LL_SMALL_FLOAT_OPERATOR(Name, *) __LL_SMALL_FLOAT_OPERATOR(Name, /)           \
    };
#define __LL_SMALL_FLOAT_OPERATOR(Name, op)                                             \
    __LL_ANYWHERE Name &operator op##=(float other) {                                   \
        x = __encode(__decode(x) op other);                                             \
        return *this;                                                                   \
    }                                                                                   \
    friend __LL_ANYWHERE Name operator op(Name a, Name b) { return (float)a op (float)b; } \
    __LL_SMALL_FLOAT_MIXED(Name, op, float, float) __LL_SMALL_FLOAT_MIXED(Name, op, double, double) \
    __LL_SMALL_FLOAT_MIXED(Name, op, int, Name) __LL_SMALL_FLOAT_MIXED(Name, op, long, Name)
#define __LL_SMALL_FLOAT_MIXED(Name, op, Other, Result)                                 \
    friend __LL_ANYWHERE Result operator op(Name a, Other b) { return (float)a op b; }  \
    friend __LL_ANYWHERE Result operator op(Other a, Name b) { return a op (float)b; }
__LL_SMALL_FLOAT(Half)
__LL_SMALL_FLOAT(BFloat16)
struct Float8_e5m2 { unsigned char x; };
struct Float8_e4m3fn { unsigned char x; };

template <class T> struct alignas(2 * sizeof(T)) complex {
    using value_type = T;
    T real_, imag_;
    __LL_ANYWHERE complex(T real = T(), T imag = T()) : real_(real), imag_(imag) {}
    __LL_ANYWHERE T real() const { return real_; }
    __LL_ANYWHERE T imag() const { return imag_; }
    friend __LL_ANYWHERE complex operator+(complex a, complex b) { return {a.real_ + b.real_, a.imag_ + b.imag_}; }
    friend __LL_ANYWHERE complex operator-(complex a, complex b) { return {a.real_ - b.real_, a.imag_ - b.imag_}; }
    friend __LL_ANYWHERE complex operator*(complex a, complex b) {
        return {a.real_ * b.real_ - a.imag_ * b.imag_, a.real_ * b.imag_ + a.imag_ * b.real_};
    }
    __LL_ANYWHERE complex &operator+=(complex other) { return *this = *this + other; }
};

#define __LL_SCALAR_TYPES(_)                                                               \
    _(Byte, 0, uint8_t) _(Char, 1, int8_t) _(Short, 2, int16_t) _(Int, 3, int)             \
    _(Long, 4, int64_t) _(Half, 5, c10::Half) _(Float, 6, float) _(Double, 7, double)      \
    _(ComplexFloat, 9, complex<float>) _(ComplexDouble, 10, complex<double>) _(Bool, 11, bool) \
    _(BFloat16, 15, c10::BFloat16) _(Float8_e5m2, 23, c10::Float8_e5m2)                    \
    _(Float8_e4m3fn, 24, c10::Float8_e4m3fn) _(ComplexHalf, 8, complex<c10::Half>)         \
    _(UInt16, 27, uint16_t) _(UInt32, 28, uint32_t) _(UInt64, 29, uint64_t)
#define __LL_ENUMERATOR(Name, code, T) Name = code,
enum class ScalarType : int8_t { __LL_SCALAR_TYPES(__LL_ENUMERATOR) Undefined = 127 };

template <ScalarType> struct __CppType;
template <class T> struct CppTypeToScalarType { static constexpr ScalarType value = ScalarType::Undefined; };
template <class T> struct CppTypeToScalarType<const T> : CppTypeToScalarType<T> {};
#define __LL_SCALAR_TRAITS(Name, code, T)                                   \
    constexpr ScalarType k##Name = ScalarType::Name;                        \
    template <> struct __CppType<k##Name> { using type = T; };              \
    template <> struct CppTypeToScalarType<T> { static constexpr ScalarType value = k##Name; };
__LL_SCALAR_TYPES(__LL_SCALAR_TRAITS)
constexpr ScalarType kUInt8 = kByte, kInt8 = kChar, kInt16 = kShort, kInt32 = kInt, kInt64 = kLong,
    kFloat16 = kHalf, kFloat32 = kFloat, kFloat64 = kDouble, kU8 = kByte, kI8 = kChar,
    kI16 = kShort, kI32 = kInt, kI64 = kLong, kF16 = kHalf, kF32 = kFloat, kF64 = kDouble;
using Dtype = ScalarType;

inline size_t elementSize(ScalarType t) {
    return t == kFloat || t == kInt || t == kComplexHalf || t == kUInt32      ? 4
           : t == kDouble || t == kLong || t == kComplexFloat || t == kUInt64 ? 8
           : t == kHalf || t == kBFloat16 || t == kShort || t == kUInt16      ? 2
           : t == kComplexDouble                                              ? 16
                                                                              : 1;
}
inline bool isComplexType(ScalarType t) { return t >= kComplexHalf && t <= kComplexDouble; }
inline ScalarType toRealValueType(ScalarType t) {
    return t == kComplexFloat ? kFloat : t == kComplexDouble ? kDouble : t == kComplexHalf ? kHalf : t;
}
inline bool isIntegralType(ScalarType t, bool with_bool = false) {
    return t <= kLong || (t >= kUInt16 && t <= kUInt64) || (with_bool && t == kBool);
}
inline bool isFloatingType(ScalarType t) {
    return t == kFloat || t == kDouble || t == kHalf || t == kBFloat16 || t == kFloat8_e5m2 ||
           t == kFloat8_e4m3fn;
}
inline ScalarType __scalar_type(ScalarType type) { return type; }
const char *toString(ScalarType);
std::ostream &operator<<(std::ostream &, ScalarType);

class Scalar {
    double real;
    int64_t whole;
public:
    Scalar() : real(0), whole(0) {}
    template <class T, class = std::enable_if_t<__is_convertible_to(T, double)>>
    Scalar(T value) : real(value), whole(value) {}
    template <class T> T to() const { return __is_integral(T) ? (T)whole : (T)real; }
    int toInt() const { return whole; }
    int64_t toLong() const { return whole; }
    bool toBool() const { return real != 0; }
    float toFloat() const { return real; }
    double toDouble() const { return real; }
};

using std::make_optional;
using std::nullopt;
using std::nullopt_t;
using std::optional;
using string_view = std::string;
template <class T, unsigned = 0> using SmallVector = std::vector<T>;
}  // namespace c10

namespace at {
template <class T> struct OpMathType { using type = T; };
template <> struct OpMathType<Half> { using type = float; };
template <> struct OpMathType<BFloat16> { using type = float; };
template <> struct OpMathType<Float8_e5m2> { using type = float; };
template <> struct OpMathType<Float8_e4m3fn> { using type = float; };
template <> struct OpMathType<complex<Half>> { using type = complex<float>; };
template <class T> using opmath_type = typename OpMathType<T>::type;
template <class T, bool on_gpu>
using acc_type = std::conditional_t<__is_integral(T) && !__is_same(T, bool), int64_t,
    std::conditional_t<__is_same(T, float) && !on_gpu, double, opmath_type<T>>>;
template <class T> __LL_ANYWHERE T ceil_div(T a, T b) { return (a + b - 1) / b; }
template <class T> __LL_ANYWHERE T round_up(T a, T b) { return ceil_div(a, b) * b; }
}  // namespace at
