/* The type traits that the other stand-ins need; <type_traits> has the rest. */
#pragma once
#include <ll/base.h>

__LL_BEGIN(std)
template <class _Tp, _Tp _Value> struct integral_constant {
  static constexpr _Tp value = _Value;
  typedef _Tp value_type;
  typedef integral_constant type;
  constexpr operator _Tp() const { return _Value; }
  constexpr _Tp operator()() const { return _Value; }
};
template <bool _Value> using bool_constant = integral_constant<bool, _Value>;
typedef bool_constant<true> true_type;
typedef bool_constant<false> false_type;

template <class...> using void_t = void;
template <bool, class = void> struct enable_if {};
template <class _Tp> struct enable_if<true, _Tp> { typedef _Tp type; };
template <bool _If, class _Tp = void> using enable_if_t = typename enable_if<_If, _Tp>::type;
template <bool, class _Tp, class> struct conditional { typedef _Tp type; };
template <class _Tp, class _Up> struct conditional<false, _Tp, _Up> { typedef _Up type; };
template <bool _If, class _Tp, class _Up> using conditional_t = typename conditional<_If, _Tp, _Up>::type;
template <class _Tp> _Tp &&declval() noexcept;

#define __LL_TRANSFORM(name, ...) \
  template <class _Tp> struct name { typedef __VA_ARGS__ type; }; \
  template <class _Tp> using name##_t = typename name<_Tp>::type;
__LL_TRANSFORM(remove_reference, __remove_reference_t(_Tp))
__LL_TRANSFORM(remove_cv, __remove_cv(_Tp))
__LL_TRANSFORM(decay, __decay(_Tp))

template <class _Tp> constexpr remove_reference_t<_Tp> &&move(_Tp &&value) noexcept {
  return static_cast<remove_reference_t<_Tp> &&>(value);
}
template <class _Tp> constexpr _Tp &&forward(remove_reference_t<_Tp> &value) noexcept { return (_Tp &&)value; }
template <class _Tp> constexpr _Tp &&forward(remove_reference_t<_Tp> &&value) noexcept { return (_Tp &&)value; }
template <class _Tp> constexpr void swap(_Tp &left, _Tp &right) {
  _Tp held = (_Tp &&)left;
  left = (_Tp &&)right;
  right = (_Tp &&)held;
}
/* Numbers come back by value, which spares the engine a choice between two addresses. */
template <class _Tp> using __chosen = conditional_t<__is_arithmetic(_Tp), _Tp, const _Tp &>;
template <class _Tp> constexpr __chosen<_Tp> min(const _Tp &left, const _Tp &right) {
  return right < left ? __chosen<_Tp>(right) : __chosen<_Tp>(left);
}
template <class _Tp> constexpr __chosen<_Tp> max(const _Tp &left, const _Tp &right) {
  return left < right ? __chosen<_Tp>(right) : __chosen<_Tp>(left);
}

template <class _Tp> _Tp __unknown_value();
/* Stands for library code that may write through whatever this object holds. */
void __use_unseen(void *);
/* Library code may call this operand, if it can be called, on one or two values of its own. */
template <class _Tp, class _Fn> auto __try_calling(_Fn &function, int) -> decltype((void)function(__unknown_value<_Tp>(), __unknown_value<_Tp>())) {
  if (__ll_opaque(0, 1)) function(__unknown_value<_Tp>(), __unknown_value<_Tp>());
}
template <class _Tp, class _Fn> auto __try_calling(_Fn &function, long) -> decltype((void)function(__unknown_value<_Tp>())) {
  if (__ll_opaque(0, 1)) function(__unknown_value<_Tp>());
}
template <class _Tp, class _Fn> void __try_calling(_Fn &, ...) {}
template <class _Tp, class _Fn> void __may_apply(_Fn &function) {
  /* What it keeps may have changed in earlier calls. */
  if constexpr (__is_class(_Fn) && !__is_empty(_Fn)) __use_unseen((void *)&function);
  __try_calling<_Tp>(function, 0);
}

template <class _Tp> class initializer_list {
  const _Tp *__begin;
  size_t __size;

public:
  typedef _Tp value_type;
  constexpr initializer_list() : __begin(nullptr), __size(0) {}
  constexpr size_t size() const { return __size; }
  constexpr const _Tp *begin() const { return __begin; }
  constexpr const _Tp *end() const { return __begin + __size; }
};
__LL_END

/* For the engine's operations, which a constant expression may not call. */
#define __LL_AT_RUN_TIME(...) (__builtin_is_constant_evaluated() ? void() : __VA_ARGS__)
