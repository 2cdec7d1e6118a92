/* std::ranges: each algorithm hands its range's two ends to the classic one. Only <algorithm> includes this. */
#pragma once

#define __LL_OVER_RANGE(name) \
  template <range _Range, class... _Rest> auto name(_Range &&items, _Rest... rest) { \
    return std::name(ranges::begin(items), ranges::end(items), rest...); \
  } \
  template <class _It, class... _Rest> requires(!range<_It>) auto name(_It first, _It last, _Rest... rest) { \
    return std::name(first, last, rest...); \
  }
#define __LL_RANGE_EXTREME(name) \
  template <range _Range> auto name(_Range &&items) { return *ranges::name##_element(items); } \
  template <class _Tp> constexpr _Tp name(const _Tp &left, const _Tp &right) { return std::name(left, right); }

__LL_BEGIN(std::ranges)
template <class _Range> constexpr auto begin(_Range &&items) -> decltype(std::begin(items)) { return std::begin(items); }
template <class _Range> constexpr auto end(_Range &&items) -> decltype(std::end(items)) { return std::end(items); }
template <class _Range> concept range = requires(_Range &items) { std::begin(items); std::end(items); };

__LL_OVER_RANGE(sort) __LL_OVER_RANGE(stable_sort) __LL_OVER_RANGE(reverse) __LL_OVER_RANGE(shuffle) __LL_OVER_RANGE(replace)
__LL_OVER_RANGE(fill) __LL_OVER_RANGE(generate) __LL_OVER_RANGE(copy) __LL_OVER_RANGE(copy_if) __LL_OVER_RANGE(transform)
__LL_OVER_RANGE(for_each) __LL_OVER_RANGE(find) __LL_OVER_RANGE(find_if) __LL_OVER_RANGE(count) __LL_OVER_RANGE(count_if)
__LL_OVER_RANGE(all_of) __LL_OVER_RANGE(any_of) __LL_OVER_RANGE(none_of) __LL_OVER_RANGE(is_sorted)
__LL_OVER_RANGE(min_element) __LL_OVER_RANGE(max_element) __LL_OVER_RANGE(lower_bound) __LL_OVER_RANGE(upper_bound)
__LL_RANGE_EXTREME(min) __LL_RANGE_EXTREME(max)
template <range _Range, range _Other, class... _Rest> bool equal(_Range &&items, _Other &&others, _Rest...) {
  std::__read_range(ranges::begin(items), ranges::end(items));
  std::__read_range(ranges::begin(others), ranges::end(others));
  return __ll_opaque(0, 1);
}
__LL_END
