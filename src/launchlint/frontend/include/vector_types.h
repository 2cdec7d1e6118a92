#pragma once
#define __VECTOR_TYPES_H__
#include <host_defines.h>

#define __LL_VECTOR(name, type, alignment, ...) \
  typedef struct __align__(alignment) name { type __VA_ARGS__; } name;
#ifdef __cplusplus
#define __LL_MAKE(name, parameters, ...) inline name make_##name parameters { return {__VA_ARGS__}; }
#else
#define __LL_MAKE(name, parameters, ...) \
  static __inline__ name make_##name parameters { return (name){__VA_ARGS__}; }
#endif
#define __LL_VECTORS(name, type, align2, align4) \
  typedef struct name##1 { type x; } name##1; \
  typedef struct name##3 { type x, y, z; } name##3; \
  __LL_VECTOR(name##2, type, align2, x, y) __LL_VECTOR(name##4, type, align4, x, y, z, w) \
  __LL_MAKE(name##1, (type x), x) __LL_MAKE(name##2, (type x, type y), x, y) \
  __LL_MAKE(name##3, (type x, type y, type z), x, y, z) \
  __LL_MAKE(name##4, (type x, type y, type z, type w), x, y, z, w)

__LL_BEGIN_ANYWHERE
__LL_VECTORS(char, signed char, 2, 4) __LL_VECTORS(uchar, unsigned char, 2, 4)
__LL_VECTORS(short, short, 4, 8) __LL_VECTORS(ushort, unsigned short, 4, 8)
__LL_VECTORS(int, int, 8, 16) __LL_VECTORS(uint, unsigned, 8, 16)
__LL_VECTORS(long, long, 16, 16) __LL_VECTORS(ulong, unsigned long, 16, 16)
__LL_VECTORS(longlong, long long, 16, 16) __LL_VECTORS(ulonglong, unsigned long long, 16, 16)
__LL_VECTORS(float, float, 8, 16) __LL_VECTORS(double, double, 16, 16)
/* CUDA 13 names the alignment of the widest vectors. */
#define __LL_ALIGNED_VECTOR(name, type, alignment) \
  __LL_VECTOR(name##4_##alignment##a, type, alignment, x, y, z, w) \
  __LL_MAKE(name##4_##alignment##a, (type x, type y, type z, type w), x, y, z, w)
#define __LL_WIDE_VECTORS(name, type) __LL_ALIGNED_VECTOR(name, type, 16) __LL_ALIGNED_VECTOR(name, type, 32)
__LL_WIDE_VECTORS(double, double) __LL_WIDE_VECTORS(longlong, long long) __LL_WIDE_VECTORS(ulonglong, unsigned long long)

typedef struct dim3 {
  unsigned x, y, z;
#ifdef __cplusplus
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 from) : x(from.x), y(from.y), z(from.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
#endif
} dim3;
__LL_END_ANYWHERE
