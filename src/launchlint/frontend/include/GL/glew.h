#pragma once
#include <GL/gl.h>

#define GLEW_OK 0

__LL_BEGIN_C
extern GLboolean glewExperimental;
GLenum glewInit(void);
GLboolean glewIsSupported(const char *);
const GLubyte *glewGetErrorString(GLenum);
__LL_GL_ENTRY_POINTS(__LL_GL_FUNCTION)
__LL_END_C
