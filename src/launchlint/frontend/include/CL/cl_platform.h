/* OpenCL's host-side scalar and vector types. */
#pragma once
#pragma clang system_header
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h> /* on x86, through the SSE headers, which programs rely on */

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#define CL_VERSION_1_0 1
#if CL_TARGET_OPENCL_VERSION >= 110
#define CL_VERSION_1_1 1
#endif
#if CL_TARGET_OPENCL_VERSION >= 120
#define CL_VERSION_1_2 1
#endif
#if CL_TARGET_OPENCL_VERSION >= 200
#define CL_VERSION_2_0 1
#endif
#if CL_TARGET_OPENCL_VERSION >= 210
#define CL_VERSION_2_1 1
#endif
#if CL_TARGET_OPENCL_VERSION >= 220
#define CL_VERSION_2_2 1
#endif
#if CL_TARGET_OPENCL_VERSION >= 300
#define CL_VERSION_3_0 1
#endif
#define CL_VERSION_MAJOR(version) ((version) >> 22)
#define CL_VERSION_MINOR(version) (((version) >> 12) & 1023)
#define CL_VERSION_PATCH(version) ((version) & 4095)
#define CL_MAKE_VERSION(major, minor, patch) ((major) << 22 | (minor) << 12 | (patch))

#define CL_API_ENTRY
#define CL_API_CALL
#define CL_CALLBACK
#define CL_API_SUFFIX__VERSION_1_0
#define CL_API_SUFFIX__VERSION_1_1
#define CL_API_SUFFIX__VERSION_1_2
#define CL_API_SUFFIX__VERSION_2_0
#define CL_INT_MIN (-__INT_MAX__ - 1)
#define CL_LONG_MAX __LONG_MAX__
#define CL_LONG_MIN (-__LONG_MAX__ - 1)
#define CL_ULONG_MAX (~0UL)
#define CL_FLT_MAX __FLT_MAX__
#define CL_FLT_MIN __FLT_MIN__
#define CL_FLT_EPSILON __FLT_EPSILON__
#define CL_DBL_MAX __DBL_MAX__
#define CL_DBL_MIN __DBL_MIN__
#define CL_DBL_EPSILON __DBL_EPSILON__
#define CL_MAXFLOAT __FLT_MAX__
#define CL_INFINITY __builtin_inff()
#define CL_M_PI 3.14159265358979323846
#define CL_M_PI_F 3.14159265f

/* A vector is aligned to its size, and one of three elements is laid out as one of four. */
#define __LL_CL_VECTOR(T, count, ...) \
    typedef union __attribute__((aligned(count * sizeof(T)))) { T s[count]; __VA_ARGS__ } T##count;
#define __LL_CL_TYPES(T, base)                                                                \
    typedef base T;                                                                           \
    __LL_CL_VECTOR(T, 2, struct { T x, y; }; struct { T s0, s1; }; struct { T lo, hi; };)     \
    __LL_CL_VECTOR(T, 4, struct { T x, y, z, w; }; struct { T s0, s1, s2, s3; };              \
                   struct { T##2 lo, hi; };)                                                  \
    __LL_CL_VECTOR(T, 8, struct { T x, y, z, w; }; struct { T s0, s1, s2, s3, s4, s5, s6, s7; }; \
                   struct { T##4 lo, hi; };)                                                  \
    __LL_CL_VECTOR(T, 16, struct { T x, y, z, w; }; struct { T##8 lo, hi; };                  \
                   struct { T s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, sA, sB, sC, sD, sE, sF; };) \
    typedef T##4 T##3;

__LL_CL_TYPES(cl_char, signed char)
__LL_CL_TYPES(cl_uchar, unsigned char)
__LL_CL_TYPES(cl_short, short)
__LL_CL_TYPES(cl_ushort, unsigned short)
__LL_CL_TYPES(cl_int, int)
__LL_CL_TYPES(cl_uint, unsigned)
__LL_CL_TYPES(cl_long, int64_t)
__LL_CL_TYPES(cl_ulong, uint64_t)
__LL_CL_TYPES(cl_half, unsigned short)
__LL_CL_TYPES(cl_float, float)
__LL_CL_TYPES(cl_double, double)

typedef unsigned cl_GLuint, cl_GLenum;
typedef int cl_GLint;
