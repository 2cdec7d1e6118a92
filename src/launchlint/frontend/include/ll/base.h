/* What every stand-in header builds on.

   The engine executes the bodies in these headers like user code. A function with no body is either
   modelled by name, or taken to overwrite what its non-const pointers reach and to give an unknown
   result, so const matters here. Template parameters have reserved names because programs define
   macros such as N and T. */
#pragma once
#include <launchlint_intrinsics.h>

#ifdef __cplusplus
#define __LL_BEGIN_C extern "C" {
#define __LL_END_C }
#define __LL_DEFAULT(value) = value
#else
#define __LL_BEGIN_C
#define __LL_END_C
#define __LL_DEFAULT(value)
#endif

/* Functions between these two may be called from host and device code alike. */
#ifdef __CUDA__
#define __LL_BEGIN_ANYWHERE _Pragma("clang force_cuda_host_device begin")
#define __LL_END_ANYWHERE _Pragma("clang force_cuda_host_device end")
#else
#define __LL_BEGIN_ANYWHERE
#define __LL_END_ANYWHERE
#endif

#define __LL_BEGIN(name) __LL_BEGIN_ANYWHERE namespace name {
#define __LL_END } __LL_END_ANYWHERE
#define __LL_NORETURN __attribute__((noreturn))
#define __LL_TEXT(...) #__VA_ARGS__
/* A function in each of the four rounding modes. */
#define __LL_ROUNDED(name, ...) name##_rn(__VA_ARGS__), name##_rz(__VA_ARGS__), name##_ru(__VA_ARGS__), name##_rd(__VA_ARGS__)
/* The bound on a count that nothing else bounds. */
#define __LL_MANY 0x7fffffffL

typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;

#ifdef __cplusplus
#define NULL __null
namespace std {
using ::size_t, ::ptrdiff_t;
typedef decltype(nullptr) nullptr_t;
}
#else
#define NULL ((void *)0)
typedef __WCHAR_TYPE__ wchar_t;
#endif
