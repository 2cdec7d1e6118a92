#pragma once
#include <GL/gl.h>

__LL_BEGIN_C
__LL_GL_ENTRY_POINTS(__LL_GL_FUNCTION)
__LL_END_C
