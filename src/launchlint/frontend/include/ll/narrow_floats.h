/* One pattern for half and bfloat16. A member reads or writes its object and then calls a function
   with no body by value, so that the access is seen and the number is unknown. */
#pragma once
#include <cuda_runtime.h>

#ifdef __cplusplus
#include <ll/traits.hpp>

__LL_ANYWHERE float __ll_widen(unsigned short);

/* The operators are templates so that mixed operands fall to float without ambiguity. */
#define __LL_ONLY(type) template <class _Tp, std::enable_if_t<__is_same(_Tp, type), int> = 0>
#define __LL_NARROW_OPERATOR(type, symbol) \
  __LL_ONLY(type) _Tp operator symbol(_Tp, _Tp); \
  template <class _Tp> type &operator symbol##=(type &left, _Tp right) { return left = left symbol type(right); }
#define __LL_NARROW_OPERATORS(type) \
  __LL_NARROW_OPERATOR(type, +) __LL_NARROW_OPERATOR(type, -) __LL_NARROW_OPERATOR(type, *) \
  __LL_NARROW_OPERATOR(type, /) __LL_ONLY(type) _Tp operator-(_Tp);

#define __LL_NARROW_TYPES(one, two) \
  struct one##_raw { unsigned short x; }; \
  struct __align__(4) two##_raw { unsigned short x, y; }; \
  struct one { \
    unsigned short __x; \
    one() = default; \
    constexpr one(one##_raw raw) : __x(raw.x) {} \
    template <class _Tp, class = std::enable_if_t<__is_convertible(_Tp, float)>> one(_Tp) : __x(__ll_opaque(0, 65535)) {} \
    operator float() const { return __ll_widen(__x); } \
    operator float() const volatile { return __ll_widen(__x); } \
    explicit operator one##_raw() const { return {__x}; } \
  }; \
  struct __align__(4) two { \
    one x, y; \
    two() = default; \
    constexpr two(one x, one y) : x(x), y(y) {} \
    constexpr two(two##_raw raw) : x(one##_raw{raw.x}), y(one##_raw{raw.y}) {} \
  }; \
  __LL_NARROW_OPERATORS(one) __LL_NARROW_OPERATORS(two)

#define __LL_NARROW_MATH(one, two) \
  one __hadd(one, one), __hsub(one, one), __hmul(one, one), __hdiv(one, one), __hmax(one, one), \
      __hmin(one, one), __hfma(one, one, one), __hneg(one), __habs(one), hexp(one), hlog(one), hsqrt(one), \
      hrsqrt(one), hrcp(one), hsin(one), hcos(one), hfloor(one), hceil(one), hrint(one), htrunc(one); \
  two __hadd2(two, two), __hsub2(two, two), __hmul2(two, two), __h2div(two, two), __hmax2(two, two), \
      __hmin2(two, two), __hfma2(two, two, two), __hneg2(two), __habs2(two), h2exp(two), h2log(two), \
      h2sqrt(two), h2rcp(two), __lowhigh2highlow(two), __heq2(two, two), __hgt2(two, two), __hlt2(two, two); \
  bool __heq(one, one), __hne(one, one), __hlt(one, one), __hle(one, one), __hgt(one, one), __hge(one, one), \
      __hisnan(one), __hbeq2(two, two); \
  int __hisinf(one); \
  unsigned __hgt2_mask(two, two); \
  float __low2float(two), __high2float(two); \
  __LL_NARROW_FORMS(one, ) __LL_NARROW_FORMS(two, 2) \
  one hexp2(one), hexp10(one), hlog2(one), hlog10(one), htanh(one), htanh_approx(one); \
  two h2exp2(two), h2exp10(two), h2log2(two), h2log10(two), h2rsqrt(two), h2sin(two), h2cos(two), h2tanh(two), \
      h2tanh_approx(two), h2floor(two), h2ceil(two), h2rint(two), h2trunc(two), __hisnan2(two), __hcmadd(two, two, two), \
      __hne2(two, two), __hge2(two, two), __hle2(two, two); \
  bool __hbne2(two, two), __hblt2(two, two), __hble2(two, two), __hbgt2(two, two), __hbge2(two, two), __hequ(one, one), \
      __hneu(one, one), __hltu(one, one), __hleu(one, one), __hgtu(one, one), __hgeu(one, one); \
  unsigned __heq2_mask(two, two), __hne2_mask(two, two), __hlt2_mask(two, two), __hle2_mask(two, two), __hge2_mask(two, two);
#define __LL_NARROW_FORMS(type, lanes) \
  type __hadd##lanes##_rn(type, type), __hsub##lanes##_rn(type, type), __hmul##lanes##_rn(type, type), \
      __hadd##lanes##_sat(type, type), __hsub##lanes##_sat(type, type), __hmul##lanes##_sat(type, type), \
      __hfma##lanes##_sat(type, type, type), __hfma##lanes##_relu(type, type, type), \
      __hmax##lanes##_nan(type, type), __hmin##lanes##_nan(type, type);
#define __LL_NARROW_INTEGER(one, name, type, word) \
  type __LL_ROUNDED(__##name##2##word, one); \
  one __LL_ROUNDED(__##word##2##name, type);

/* `name` is the type as conversions spell it. */
#define __LL_NARROW_CONVERSIONS(one, two, name) \
  one __float2##name(float), __float2##name##_rn(float), __float2##name##_rz(float), \
      __float2##name##_rd(float), __float2##name##_ru(float), __double2##name(double), \
      __short_as_##name(short), __ushort_as_##name(unsigned short), \
      __low2##name(two), __high2##name(two); \
  two __float2##name##2_rn(float), __floats2##name##2_rn(float, float), __float22##name##2_rn(float2), \
      __##name##2##name##2(one), __halves2##name##2(one, one), make_##name##2(one, one), \
      __low2##name##2(two), __high2##name##2(two), __lows2##name##2(two, two), __highs2##name##2(two, two); \
  float __##name##2float(one); \
  float2 __##name##22float2(two); \
  __LL_NARROW_INTEGER(one, name, int, int) __LL_NARROW_INTEGER(one, name, unsigned, uint) \
  __LL_NARROW_INTEGER(one, name, short, short) __LL_NARROW_INTEGER(one, name, unsigned short, ushort) \
  __LL_NARROW_INTEGER(one, name, long long, ll) __LL_NARROW_INTEGER(one, name, unsigned long long, ull) \
  short __##name##_as_short(one); \
  unsigned short __##name##_as_ushort(one);

#define __LL_NARROW_FLOAT(one, two, name) \
  __LL_BEGIN_ANYWHERE \
  __LL_NARROW_TYPES(one, two) __LL_NARROW_MATH(one, two) __LL_NARROW_CONVERSIONS(one, two, name) \
  __LL_END_ANYWHERE \
  __device__ one atomicAdd(one *, one); \
  __device__ two atomicAdd(two *, two);
#else
#define __LL_NARROW_FLOAT(one, two, name) \
  typedef struct one { unsigned short __x; } one; \
  typedef struct __align__(4) two { one x, y; } two;
#endif
