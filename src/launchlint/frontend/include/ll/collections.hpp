/* Node-based containers. Nothing is known of what they hold. The members still have bodies, because
   clang rejects an undefined member of a template that was instantiated with a local type. */
#pragma once
#include <functional>
#include <ll/ranges.hpp>
#include <tuple>
#include <vector>

#define __LL_CHANGES(name) template <class... _Args> void name(_Args &&...) {}
#define __LL_GIVES_PLACE(name) template <class... _Args> _Tp *name(_Args &&...) const { return (_Tp *)__unseen_place(); }
#define __LL_GIVES_ITEM(name) template <class... _Args> _Tp &name(_Args &&...) const { return *(_Tp *)__unseen_place(); }

namespace std {
void *__unseen_place();

template <class _Tp> struct __collection {
  __LL_SEQUENCE_TYPES(_Tp)

  __collection() {}
  __collection(initializer_list<_Tp>) {}
  explicit __collection(size_t) {}
  template <class _First, class _Second> __collection(_First, _Second) {}
  size_t size() const { return __ll_opaque(0, __LL_MANY); }
  bool empty() const { return __ll_opaque(0, 1); }
  reverse_iterator rbegin() const { return reverse_iterator(end()); }
  reverse_iterator rend() const { return reverse_iterator(begin()); }
  __LL_GIVES_PLACE(begin) __LL_GIVES_PLACE(end) __LL_GIVES_PLACE(cbegin) __LL_GIVES_PLACE(cend)
  __LL_GIVES_PLACE(erase) __LL_CHANGES(clear) __LL_CHANGES(reserve) __LL_CHANGES(swap)
};

template <class _Tp> struct __chain : __collection<_Tp> {
  using __collection<_Tp>::__collection;
  void push(const _Tp &) {}
  void push_back(const _Tp &) {}
  void push_front(const _Tp &) {}
  _Tp &operator[](size_t) const { return front(); }
  __LL_GIVES_ITEM(front) __LL_GIVES_ITEM(back) __LL_GIVES_ITEM(top) __LL_GIVES_ITEM(at) __LL_GIVES_ITEM(emplace_back)
  __LL_GIVES_PLACE(insert) __LL_CHANGES(emplace) __LL_CHANGES(pop) __LL_CHANGES(pop_back) __LL_CHANGES(pop_front)
  __LL_CHANGES(remove) __LL_CHANGES(resize) __LL_CHANGES(sort)
};

template <class _Key, class _Tp> struct __index : __collection<_Tp> {
  typedef _Key key_type;
  using __collection<_Tp>::__collection;
  _Tp *find(const _Key &) const { return this->begin(); }
  size_t count(const _Key &) const { return this->size(); }
  bool contains(const _Key &) const { return this->empty(); }
  pair<_Tp *, _Tp *> equal_range(const _Key &) const { return {this->begin(), this->end()}; }
  pair<_Tp *, bool> insert(const _Tp &) { return emplace(); }
  template <class _First, class _Second> void insert(_First, _Second) {}
  template <class... _Args> pair<_Tp *, bool> emplace(_Args &&...) { return {this->begin(), this->empty()}; }
  template <class... _Args> pair<_Tp *, bool> try_emplace(_Args &&...) { return emplace(); }
  __LL_GIVES_PLACE(lower_bound) __LL_GIVES_PLACE(upper_bound)
};

#define __LL_CHAIN(name) \
  template <class _Tp, class...> struct name : __chain<_Tp> { using __chain<_Tp>::__chain; };
#define __LL_SET(name) \
  template <class _Key, class...> struct name : __index<_Key, _Key> { using __index<_Key, _Key>::__index; };
#define __LL_MAP(name) \
  template <class _Key, class _Tp, class...> struct name : __index<_Key, pair<const _Key, _Tp>> { \
    typedef _Tp mapped_type; \
    using __index<_Key, pair<const _Key, _Tp>>::__index; \
    _Tp &operator[](const _Key &) { return at(); } \
    __LL_GIVES_ITEM(at) \
  };
__LL_CHAIN(list) __LL_CHAIN(forward_list) __LL_CHAIN(deque) __LL_CHAIN(queue) __LL_CHAIN(priority_queue) __LL_CHAIN(stack)
__LL_SET(set) __LL_SET(multiset) __LL_SET(unordered_set)
__LL_MAP(map) __LL_MAP(multimap) __LL_MAP(unordered_map)
}
