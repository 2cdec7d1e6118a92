/* Node-based containers. A few pointers or objects are followed, as long as each change is one that
   is written out here. After any other change, nothing is known of what the container holds.
   All members have bodies, because clang rejects an undefined member of a template that was
   instantiated with a local type. */
#pragma once
#include <functional>
#include <ll/ranges.hpp>
#include <tuple>
#include <vector>

#define __LL_CHANGES(name) template <class... _Args> void name(_Args &&...) { this->__lose(); }

namespace std {
class string;
template <class _Tp> constexpr bool __may_hold_buffer = __is_pointer(_Tp) || (__is_class(_Tp) && !__is_same(_Tp, string));
template <class _Key> constexpr bool __plain_key = __is_scalar(_Key) || __is_same(_Key, string);

/* `_Held` is the part of an item that may lead to a buffer. */
template <class _Tp, class _Held, bool _Followed> class __collection {
  static constexpr size_t __most = 12, __room = 4096;

protected:
  _Tp *__items;
  size_t __count; /* the items are known only while this is */

  /* Stores through unseen places may reach the items from here on. */
  void __expose() const { if constexpr (__may_hold_buffer<_Held>) *(_Tp **)__unseen_place() = __items; }
  bool __known() const {
    if constexpr (_Followed && __may_hold_buffer<_Held>) {
      if (__ll_is_constant(__count)) return true;
      __expose();
    }
    return false;
  }
  void __lose() { if (__known()) __expose(), __count = __ll_opaque(0, __LL_MANY); }
  _Tp *__at(size_t index) const { return __known() ? __items + index : (_Tp *)__unseen_place(); }
  _Tp *__append() {
    if (__known() && __count == __most) __lose();
    if (!__known()) return (_Tp *)__unseen_place();
    if (!__count) __items = (_Tp *)malloc(__room * sizeof(_Tp));
    return __items + __count++;
  }
  template <class... _Args> _Tp *__add(_Args &&...arguments) {
    if constexpr (__may_hold_buffer<_Held> && __is_constructible(_Tp, _Args...)) {
      return ::new ((void *)__append()) _Tp((_Args &&)arguments...);
    } else {
      __lose();
      return (_Tp *)__unseen_place();
    }
  }
  static void __destroy(const _Tp *item) { if constexpr (!__is_trivially_destructible(_Tp)) item->~_Tp(); }
  void __remove_some() { __lose(); __destroy((_Tp *)__unseen_place()); }

public:
  typedef _Tp value_type, &reference, *pointer;
  typedef const _Tp &const_reference, *const_pointer;
  typedef size_t size_type;
  typedef ptrdiff_t difference_type;

  __collection() : __items(nullptr), __count(0) {}
  __collection(const __collection &other) : __collection() {
    if (!other.__known()) __lose();
    else for (size_t index = 0; index < other.__count; ++index) __add((const _Tp &)other.__items[index]);
  }
  __collection(__collection &&other) : __collection() { swap(other); }
  __collection &operator=(__collection other) { swap(other); return *this; }
  ~__collection() { clear(); }

  size_t size() const { return __known() ? __count : __ll_opaque(0, __LL_MANY); }
  bool empty() const { return __known() ? !__count : __ll_opaque(0, 1); }
  void reserve(size_t) {}
  void swap(__collection &other) { std::swap(__items, other.__items); std::swap(__count, other.__count); }
  void clear() {
    if constexpr (!__is_trivially_destructible(_Tp)) {
      if (!__known()) __remove_some();
      else for (size_t index = 0; index < __count; ++index) __destroy(__items + index);
    }
    if (__known()) __count = 0;
  }
};

#define __LL_ENDS \
  typedef std::reverse_iterator<iterator> reverse_iterator; \
  typedef std::reverse_iterator<const_iterator> const_reverse_iterator; \
  iterator cbegin() const { return begin(); } \
  iterator cend() const { return end(); } \
  reverse_iterator rbegin() const { return reverse_iterator(end()); } \
  reverse_iterator rend() const { return reverse_iterator(begin()); }

template <class _Tp, bool _Followed, bool _Pops_back> struct __chain : __collection<_Tp, _Tp, _Followed> {
  typedef _Tp *iterator;
  typedef const _Tp *const_iterator;

  __chain() {}
  __chain(initializer_list<_Tp> items) {
    if constexpr (__may_hold_buffer<_Tp>) for (const _Tp &item : items) this->__add(item);
  }
  explicit __chain(size_t) { this->__lose(); }
  template <class _First, class _Second> __chain(_First, _Second) { this->__lose(); }

  iterator begin() const { return this->__at(0); }
  iterator end() const { return this->__at(this->__count); }
  __LL_ENDS
  _Tp &operator[](size_t index) const { return *this->__at(index); }
  _Tp &at(size_t index) const { return (*this)[index]; }
  _Tp &front() const { return *begin(); }
  _Tp &back() const { return *this->__at(this->__count - 1); }
  _Tp &top() const { return back(); }

  template <class... _Args> _Tp &emplace_back(_Args &&...arguments) { return *this->__add((_Args &&)arguments...); }
  template <class... _Args> void emplace(_Args &&...arguments) { this->__lose(); this->__add((_Args &&)arguments...); }
  template <class... _Args> void emplace_front(_Args &&...arguments) { emplace((_Args &&)arguments...); }
#define __LL_PUSHES(name, way) \
  void name(const _Tp &item) { way(item); } \
  void name(_Tp &&item) { way((_Tp &&)item); }
  __LL_PUSHES(push, emplace_back) __LL_PUSHES(push_back, emplace_back) __LL_PUSHES(push_front, emplace)
  template <class _Place, class... _Args> iterator insert(_Place, _Args &&...arguments) {
    emplace((_Args &&)arguments...);
    return begin();
  }

  void pop_back() { this->__destroy(&back()); if (this->__known()) --this->__count; }
  void pop_front() { this->__destroy(begin()); if (this->__known()) ++this->__items, --this->__count; }
  void pop() { _Pops_back ? pop_back() : pop_front(); }
  template <class... _Args> iterator erase(_Args &&...) { this->__remove_some(); return begin(); }
  template <class... _Args> void remove(_Args &&...) { this->__remove_some(); }
  template <class... _Args> void resize(_Args &&...) { this->__remove_some(); }
  __LL_CHANGES(sort)
};

/* The order of a set or a map is not followed: a walk visits each item, and may start at any. */
template <class _Tp> struct __walk {
  _Tp *__items;
  size_t __count, __start, __steps;
  _Tp &operator[](ptrdiff_t distance) const { return __items[(__start + __steps + distance) % __count]; }
  _Tp &operator*() const { return (*this)[0]; }
  _Tp *operator->() const { return &**this; }
  __walk &operator+=(ptrdiff_t distance) { __steps += distance; return *this; }
  __walk operator+(ptrdiff_t distance) const { return {__items, __count, __start, __steps + distance}; }
  __walk operator-(ptrdiff_t distance) const { return *this + -distance; }
  __walk &operator++() { return *this += 1; }
  __walk &operator--() { return *this += -1; }
  __walk operator++(int) { return ++*this - 1; }
  __walk operator--(int) { return --*this + 1; }
  bool operator==(const __walk &other) const {
    if (!__ll_is_constant(__count) || !__ll_is_constant(other.__count)) return __ll_opaque(0, 1);
    return __steps == __count || other.__steps == other.__count ? __steps == other.__steps : &**this == &*other;
  }
  bool operator!=(const __walk &other) const { return !(*this == other); }
};

template <class _Key, class _Tp, class _Held, bool _Followed>
class __index : public __collection<_Tp, _Held, _Followed && __plain_key<_Key>> {
  static constexpr bool __walks = _Followed && __plain_key<_Key> && __may_hold_buffer<_Held>;
  static const _Key &__key_of(const _Tp &item) {
    if constexpr (__is_same(_Key, _Tp)) return item; else return item.first;
  }

public:
  typedef _Key key_type;
  typedef conditional_t<__walks, __walk<_Tp>, _Tp *> iterator, const_iterator;

protected:
  /* The position of the key among the first `count`, or `count`; -1 if that is not known. */
  long __search(const _Key &key, size_t count) const {
    if constexpr (__walks) {
      for (size_t index = 0; this->__known() && index <= count; ++index) {
        if (index == count) return index;
        bool same = __key_of(this->__items[index]) == key;
        if (!__ll_is_constant(same)) break;
        if (same) return index;
      }
      this->__expose();
    }
    return -1;
  }
  iterator __place(long position) const {
    if constexpr (!__walks) return (_Tp *)__unseen_place();
    else if (position < 0) return {(_Tp *)__unseen_place(), (size_t)__ll_opaque(1, __LL_MANY), 0, 0};
    else if (position == this->__count) return {this->__items, this->__count, 0, this->__count};
    else return {this->__items, this->__count, (size_t)position, 0};
  }

public:
  __index() {}
  __index(initializer_list<_Tp> items) {
    if constexpr (__may_hold_buffer<_Held>) for (const _Tp &item : items) emplace(item);
  }
  explicit __index(size_t) {}
  template <class _First, class _Second> __index(_First, _Second) { this->__lose(); }

  iterator begin() const {
    if constexpr (__walks)
      if (this->__known() && this->__count > 1)
        return {this->__items, this->__count, (size_t)__ll_opaque(0, this->__count - 1), 0};
    return __place(this->__known() ? 0 : -1);
  }
  iterator end() const { return __place(this->__known() ? this->__count : -1); }
  __LL_ENDS
  iterator find(const _Key &key) const { return __place(__search(key, this->__count)); }
  size_t count(const _Key &key) const {
    long position = __search(key, this->__count);
    return position < 0 ? __ll_opaque(0, __LL_MANY) : position != this->__count;
  }
  bool contains(const _Key &key) const { return count(key); }
  template <class _Other> iterator lower_bound(const _Other &) const { this->__expose(); return __place(-1); }
  template <class _Other> iterator upper_bound(const _Other &key) const { return lower_bound(key); }
  pair<iterator, iterator> equal_range(const _Key &key) const { return {lower_bound(key), lower_bound(key)}; }

  template <class... _Args> pair<iterator, bool> emplace(_Args &&...arguments) {
    _Tp *item = this->__add((_Args &&)arguments...);
    long position = this->__known() ? __search(__key_of(*item), this->__count - 1) : -1;
    if (position < 0) return this->__lose(), pair<iterator, bool>(__place(-1), __ll_opaque(0, 1));
    bool added = position == this->__count - 1;
    if (!added) this->__destroy(item), --this->__count;
    return {__place(position), added};
  }
  template <class... _Args> pair<iterator, bool> try_emplace(_Args &&...arguments) {
    this->__lose();
    return emplace((_Args &&)arguments...);
  }
  pair<iterator, bool> insert(const _Tp &item) { return emplace(item); }
  pair<iterator, bool> insert(_Tp &&item) { return emplace((_Tp &&)item); }
  template <class _First, class _Second> void insert(_First, _Second) { this->__lose(); }
  size_t erase(const _Key &key) {
    long position = __search(key, this->__count);
    if (position < 0) return this->__remove_some(), __ll_opaque(0, __LL_MANY);
    if (position == this->__count) return 0;
    this->__destroy(this->__items + position);
    return this->__lose(), 1;
  }
  template <class _It, class... _Last, class = enable_if_t<!__is_convertible(_It, _Key)>> iterator erase(_It, _Last...) {
    this->__remove_some();
    return __place(-1);
  }
};

template <class _Key, class _Tp, bool _Followed> struct __map : __index<_Key, pair<const _Key, _Tp>, _Tp, _Followed> {
  typedef _Tp mapped_type;
  using __index<_Key, pair<const _Key, _Tp>, _Tp, _Followed>::__index;
  _Tp &operator[](const _Key &key) {
    long position = this->__search(key, this->__count);
    if (position < 0) this->__lose();
    if constexpr (__may_hold_buffer<_Tp> && __plain_key<_Key> && __is_constructible(_Tp)) {
      if (position >= 0 && position == this->__count) {
        auto *item = this->__append();
        ::new ((void *)&item->first) _Key(key);
        return *::new ((void *)&item->second) _Tp();
      }
    }
    return this->__at(position)->second;
  }
  _Tp &at(const _Key &key) const {
    long position = this->__search(key, this->__count);
    __ll_assume(position < 0 || position != this->__count);
    return position < 0 ? *(_Tp *)__unseen_place() : this->__items[position].second;
  }
};

/* A comparison or a hash of the program's own may take different keys for the same. */
#define __LL_CHAIN(name, followed, pops_back) \
  template <class _Tp, class...> struct name : __chain<_Tp, followed, pops_back> { \
    using __chain<_Tp, followed, pops_back>::__chain; \
  };
#define __LL_SET(name, unique) \
  template <class _Key, class... _Own> struct name : __index<_Key, _Key, _Key, unique && !sizeof...(_Own)> { \
    using __index<_Key, _Key, _Key, unique && !sizeof...(_Own)>::__index; \
  };
#define __LL_MAP(name, unique) \
  template <class _Key, class _Tp, class... _Own> struct name : __map<_Key, _Tp, unique && !sizeof...(_Own)> { \
    using __map<_Key, _Tp, unique && !sizeof...(_Own)>::__map; \
  };
__LL_CHAIN(list, true, false) __LL_CHAIN(forward_list, true, false) __LL_CHAIN(deque, true, false)
__LL_CHAIN(queue, true, false) __LL_CHAIN(stack, true, true) __LL_CHAIN(priority_queue, false, true)
__LL_SET(set, true) __LL_SET(multiset, false) __LL_SET(unordered_set, true)
__LL_MAP(map, true) __LL_MAP(multimap, false) __LL_MAP(unordered_map, true)
}
