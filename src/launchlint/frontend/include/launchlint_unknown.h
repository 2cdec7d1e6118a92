/* What a name stands for when nothing declares it. It accepts any use, and promises nothing. */
#pragma once
#pragma clang system_header
#include <launchlint_intrinsics.h>

/* The statement that the author wrote as `...`. */
__LL_ANYWHERE void __ll_elided(void);

#ifdef __cplusplus
struct __ll_any;
struct __ll_value;
template <bool> struct __ll_if {};
template <> struct __ll_if<true> { typedef int type; };
#define __LL_IS_ANY(T) __is_base_of(__ll_any, __remove_cvref(T))
/* Never run. Without a body, clang refuses arguments of local and unnamed types. */
#define __LL_UNKNOWN_BODY { __builtin_unreachable(); }
#define __LL_WHEN(condition) typename __ll_if<(condition)>::type = 0

struct __ll_any {
  __ll_any() = default;
  template <class... A> __LL_ANYWHERE __ll_any(A &&...) {}
  template <class A> __LL_ANYWHERE __ll_value &operator=(A &&) __LL_UNKNOWN_BODY
  template <class T, __LL_WHEN(!__LL_IS_ANY(T))> __LL_ANYWHERE operator T() const __LL_UNKNOWN_BODY
  template <class... A> __LL_ANYWHERE __ll_value &operator()(A &&...) const __LL_UNKNOWN_BODY
  template <class A> __LL_ANYWHERE __ll_value &operator[](A &&) const __LL_UNKNOWN_BODY
  __LL_ANYWHERE __ll_value *operator->() const;
  __LL_ANYWHERE __ll_value &operator*() const;
  __LL_ANYWHERE __ll_value &operator-() const;
  __LL_ANYWHERE __ll_value &operator+() const;
  __LL_ANYWHERE __ll_value &operator~() const;
  __LL_ANYWHERE bool operator!() const;
  __LL_ANYWHERE __ll_value &operator++();
  __LL_ANYWHERE __ll_value &operator--();
  __LL_ANYWHERE __ll_value &operator++(int);
  __LL_ANYWHERE __ll_value &operator--(int);
};

#define __LL_UNKNOWN_MEMBERS using __ll_any::operator=; \
  __LL_ANYWHERE __ll_value *begin() const; __LL_ANYWHERE __ll_value *end() const;
#define __LL_UNKNOWN_TYPE(T) using __ll_any::__ll_any; __LL_UNKNOWN_MEMBERS
/* Nothing converts to a value, so `?:` takes the type of its other arm. */
#define __LL_UNKNOWN_VALUE(T) __LL_UNKNOWN_MEMBERS

template <bool... B> struct __ll_flags;
#define __LL_UNKNOWN_OVERLOAD(name) \
  template <class... A, __LL_WHEN(!__is_same(__ll_flags<false, __LL_IS_ANY(A)...>, \
                                             __ll_flags<__LL_IS_ANY(A)..., false>))> \
  __LL_ANYWHERE __ll_value &name(A &&...) __LL_UNKNOWN_BODY

#define __LL_OPERATOR(Result, op) \
  template <class A, class B, __LL_WHEN(__LL_IS_ANY(A) || __LL_IS_ANY(B))> \
  __LL_ANYWHERE Result operator op(A &&, B &&) __LL_UNKNOWN_BODY
#define __LL_ARITHMETIC(op) __LL_OPERATOR(__ll_value &, op) __LL_OPERATOR(__ll_value &, op##=)
__LL_ARITHMETIC(+) __LL_ARITHMETIC(-) __LL_ARITHMETIC(*) __LL_ARITHMETIC(/) __LL_ARITHMETIC(%)
__LL_ARITHMETIC(&) __LL_ARITHMETIC(|) __LL_ARITHMETIC(^) __LL_ARITHMETIC(<<) __LL_ARITHMETIC(>>)
__LL_OPERATOR(bool, ==) __LL_OPERATOR(bool, !=) __LL_OPERATOR(bool, <) __LL_OPERATOR(bool, >)
__LL_OPERATOR(bool, <=) __LL_OPERATOR(bool, >=)
#endif
