/* Module definitions. The block is a function that takes the bound functions' addresses. */
#pragma once
#pragma clang system_header

namespace pybind11 {
struct object {
    object() {}
    template <class T> object(const T &) {}
    template <class T> T cast() const;
};
struct arg {
    arg(const char *) {}
    template <class T> arg &operator=(const T &) { return *this; }
};
namespace literals { inline arg operator""_a(const char *name, __SIZE_TYPE__) { return name; } }
struct is_operator {};
struct gil_scoped_release {};
struct gil_scoped_acquire {};
template <class...> struct call_guard {};
template <class... Parameters, class... A> object init(A...) { return {}; }

#define __LL_BINDER(name) template <class... A> module_ &name(A...) { return *this; }
struct module_ {
    __LL_BINDER(def) __LL_BINDER(def_static) __LL_BINDER(def_submodule) __LL_BINDER(def_readonly)
    __LL_BINDER(def_readwrite) __LL_BINDER(def_property) __LL_BINDER(def_property_readonly)
    __LL_BINDER(value) __LL_BINDER(export_values)
    object attr(const char *) { return {}; }
    object doc() { return {}; }
};
using module = module_;
using handle = object;
using int_ = object;
using float_ = object;
using bool_ = object;
using none = object;
template <class...> struct class_ : module_ { template <class... A> class_(A...) {} };
template <class T> using enum_ = class_<T>;
}  // namespace pybind11

#define PYBIND11_MODULE(name, m, ...) void __ll_module_##name(::pybind11::module_ & m)
