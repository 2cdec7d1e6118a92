/* A pointer into a text, and a length. */
#pragma once
#include <ll/ranges.hpp>

#define __LL_VIEW_SEARCH(name) size_t name(string_view, size_t = 0) const, name(char, size_t = 0) const;

__LL_BEGIN(std)
struct string_view {
  size_t __size;
  const char *__text;

  __LL_SEQUENCE_TYPES(char)
  __LL_SEQUENCE_ACCESS(char, const, __text, __size)
  static constexpr size_t npos = -1;

  constexpr string_view() : __size(0), __text("") {}
  constexpr string_view(const char *text) : __size(__builtin_strlen(text)), __text(text) {}
  constexpr string_view(const char *text, size_t size) : __size(size), __text(text) {}
  constexpr size_t size() const { return __size; }
  constexpr size_t length() const { return __size; }
  constexpr bool empty() const { return __size == 0; }
  constexpr void remove_prefix(size_t count) { __text += count; __size -= count; }
  constexpr void remove_suffix(size_t count) { __size -= count; }
  constexpr string_view substr(size_t start = 0, size_t count = npos) const {
    return {__text + start, count < __size - start ? count : __size - start};
  }
  constexpr bool starts_with(string_view other) const {
    return other.__size <= __size && __builtin_strncmp(__text, other.__text, other.__size) == 0;
  }
  constexpr bool ends_with(string_view other) const {
    return other.__size <= __size && substr(__size - other.__size).starts_with(other);
  }
  constexpr bool starts_with(char letter) const { return __size && front() == letter; }
  constexpr bool ends_with(char letter) const { return __size && back() == letter; }
  int compare(string_view) const;
  bool contains(string_view) const;
  __LL_VIEW_SEARCH(find) __LL_VIEW_SEARCH(rfind) __LL_VIEW_SEARCH(find_first_of) __LL_VIEW_SEARCH(find_last_of)
  __LL_VIEW_SEARCH(find_first_not_of) __LL_VIEW_SEARCH(find_last_not_of)
  char *__copied() const { return __ll_substring(__text, 0, __size); }

  friend constexpr bool operator==(string_view left, string_view right) {
    return left.__size == right.__size && left.starts_with(right);
  }
  friend constexpr bool operator!=(string_view left, string_view right) { return !(left == right); }
  friend bool operator<(string_view left, string_view right) { return left.compare(right) < 0; }
};
template <class _Char, class = void> using basic_string_view = string_view;

inline namespace literals {
inline namespace string_view_literals {
constexpr string_view operator""sv(const char *text, size_t size) { return {text, size}; }
}
}
__LL_END
