#pragma once
#include <GL/gl.h>

#define GLX_EXTENSION_NAME "GLX"

__LL_BEGIN_C
void (*glXGetProcAddress(const GLubyte *))(void), (*glXGetProcAddressARB(const GLubyte *))(void);
__LL_END_C
