#pragma once
#include <stdlib.h>

typedef struct _nvvmProgram *nvvmProgram;
typedef enum { NVVM_SUCCESS, NVVM_ERROR_OUT_OF_MEMORY, NVVM_ERROR_COMPILATION = 9 } nvvmResult;

__LL_BEGIN_C
const char *nvvmGetErrorString(nvvmResult);
nvvmResult nvvmCreateProgram(nvvmProgram *), nvvmDestroyProgram(nvvmProgram *),
    nvvmAddModuleToProgram(nvvmProgram, const char *, size_t, const char *),
    nvvmLazyAddModuleToProgram(nvvmProgram, const char *, size_t, const char *),
    nvvmCompileProgram(nvvmProgram, int, const char **), nvvmVerifyProgram(nvvmProgram, int, const char **),
    nvvmGetCompiledResultSize(nvvmProgram, size_t *), nvvmGetCompiledResult(nvvmProgram, char *),
    nvvmGetProgramLogSize(nvvmProgram, size_t *), nvvmGetProgramLog(nvvmProgram, char *);
__LL_END_C
