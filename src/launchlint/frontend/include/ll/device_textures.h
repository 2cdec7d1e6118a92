/* Texture and surface access. No array's bounds are followed. */
#pragma once
#include <texture_types.h>

template <class _Tp, int = 1, cudaTextureReadMode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture : textureReference {};
template <class _Tp, int = 1> struct __attribute__((device_builtin_surface_type)) surface : surfaceReference {};

/* What a normalised read gives: floats, as many as the element has channels. */
template <class _Tp> auto __ll_normalized(_Tp element, int, int) -> decltype(element.w, float4());
template <class _Tp> auto __ll_normalized(_Tp element, int, long) -> decltype(element.y, float2());
template <class _Tp> float __ll_normalized(_Tp, long, long);
template <class _Tp, cudaTextureReadMode> struct __ll_texel { typedef _Tp type; };
template <class _Tp> struct __ll_texel<_Tp, cudaReadModeNormalizedFloat> {
  typedef decltype(__ll_normalized(_Tp(), 0, 0)) type;
};

#define __LL_FETCH(name, ...) \
  template <class _Tp> __device__ _Tp name(cudaTextureObject_t, __VA_ARGS__); \
  template <class _Tp, int _Dims, cudaTextureReadMode _Mode> \
  __device__ typename __ll_texel<_Tp, _Mode>::type name(const texture<_Tp, _Dims, _Mode> &, __VA_ARGS__);
__LL_FETCH(tex1Dfetch, int) __LL_FETCH(tex1D, float) __LL_FETCH(tex2D, float, float)
__LL_FETCH(tex3D, float, float, float) __LL_FETCH(tex2DLayered, float, float, int)
template <class _Tp> __device__ _Tp tex1DLayered(cudaTextureObject_t, float, int);
template <class _Tp> __device__ _Tp tex2DLod(cudaTextureObject_t, float, float, float);
template <class _Tp> __device__ _Tp texCubemap(cudaTextureObject_t, float, float, float);

#define __LL_SURFACE(name, ...) \
  template <class _Tp, class _Surface> \
  __device__ _Tp name##read(_Surface, __VA_ARGS__, cudaSurfaceBoundaryMode = cudaBoundaryModeTrap); \
  template <class _Tp, class _Surface> \
  __device__ void name##read(_Tp *out, _Surface, __VA_ARGS__, cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) { \
    if (mode == cudaBoundaryModeTrap) __ll_unknown("accesses to surfaces are not checked"); \
    __ll_write(out, sizeof(_Tp)); \
  } \
  template <class _Tp, class _Surface> \
  __device__ void name##write(_Tp, _Surface, __VA_ARGS__, cudaSurfaceBoundaryMode = cudaBoundaryModeTrap);
__LL_SURFACE(surf1D, int) __LL_SURFACE(surf2D, int, int) __LL_SURFACE(surf3D, int, int, int)
__LL_SURFACE(surf2DLayered, int, int, int)

cudaError_t cudaBindTexture(size_t *, const textureReference &, const void *, size_t = UINT_MAX),
    cudaBindTexture(size_t *, const textureReference &, const void *, const cudaChannelFormatDesc &, size_t = UINT_MAX),
    cudaBindTexture2D(size_t *, const textureReference &, const void *, size_t, size_t, size_t),
    cudaBindTexture2D(size_t *, const textureReference &, const void *, const cudaChannelFormatDesc &, size_t,
                      size_t, size_t),
    cudaBindTextureToArray(const textureReference &, cudaArray_const_t, const cudaChannelFormatDesc & = {}),
    cudaBindSurfaceToArray(const surfaceReference &, cudaArray_const_t, const cudaChannelFormatDesc & = {}),
    cudaUnbindTexture(const textureReference &);
