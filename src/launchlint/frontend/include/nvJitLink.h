#pragma once
#include <stdint.h>
#include <stdlib.h>

typedef struct nvJitLink *nvJitLinkHandle;
typedef enum { NVJITLINK_SUCCESS, NVJITLINK_ERROR_UNRECOGNIZED_OPTION } nvJitLinkResult;
typedef enum {
  NVJITLINK_INPUT_CUBIN = 1, NVJITLINK_INPUT_PTX, NVJITLINK_INPUT_LTOIR, NVJITLINK_INPUT_FATBIN, NVJITLINK_INPUT_OBJECT
} nvJitLinkInputType;

#define __LL_LINKED(name, type) nvJitLinkGet##name##Size(nvJitLinkHandle, size_t *), nvJitLinkGet##name(nvJitLinkHandle, type *)

__LL_BEGIN_C
nvJitLinkResult nvJitLinkVersion(unsigned *, unsigned *), nvJitLinkCreate(nvJitLinkHandle *, uint32_t, const char **),
    nvJitLinkAddData(nvJitLinkHandle, nvJitLinkInputType, const void *, size_t, const char *),
    nvJitLinkAddFile(nvJitLinkHandle, nvJitLinkInputType, const char *), nvJitLinkComplete(nvJitLinkHandle),
    nvJitLinkDestroy(nvJitLinkHandle *), __LL_LINKED(LinkedCubin, void), __LL_LINKED(LinkedPtx, char),
    __LL_LINKED(ErrorLog, char), __LL_LINKED(InfoLog, char);
__LL_END_C
