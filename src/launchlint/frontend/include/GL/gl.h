/* As much of OpenGL as programs use to show a buffer that a kernel filled. */
#pragma once
#include <ll/base.h>

#define GLAPIENTRY
#define APIENTRY
#define GL_VERSION_1_3 1

typedef void GLvoid;
typedef char GLchar;
typedef unsigned char GLboolean, GLubyte;
typedef unsigned short GLushort;
typedef int GLint, GLsizei;
typedef unsigned GLuint, GLenum, GLbitfield;
typedef long GLintptr, GLsizeiptr;
typedef float GLfloat, GLclampf;
typedef double GLdouble;

enum {
  GL_FALSE, GL_TRUE, GL_NO_ERROR = 0, GL_ONE = 1, GL_POINTS = 0, GL_LINES, GL_LINE_LOOP, GL_LINE_STRIP,
  GL_TRIANGLES, GL_TRIANGLE_STRIP, GL_TRIANGLE_FAN, GL_QUADS, GL_DEPTH_BUFFER_BIT = 0x100, GL_SRC_ALPHA = 0x302,
  GL_ONE_MINUS_SRC_ALPHA, GL_FRONT_AND_BACK = 0x408, GL_INVALID_ENUM = 0x500, GL_INVALID_VALUE,
  GL_INVALID_OPERATION, GL_STACK_OVERFLOW, GL_STACK_UNDERFLOW, GL_OUT_OF_MEMORY,
  GL_CULL_FACE = 0xB44, GL_LIGHTING = 0xB50,
  GL_DEPTH_TEST = 0xB71, GL_BLEND = 0xBE2, GL_UNPACK_ALIGNMENT = 0xCF5, GL_PACK_ALIGNMENT = 0xD05,
  GL_TEXTURE_2D = 0xDE1, GL_UNSIGNED_BYTE = 0x1401, GL_INT = 0x1404, GL_UNSIGNED_INT, GL_FLOAT,
  GL_MODELVIEW = 0x1700, GL_PROJECTION, GL_RGB = 0x1907, GL_RGBA, GL_LUMINANCE, GL_LINE = 0x1B01, GL_FILL,
  GL_NEAREST = 0x2600, GL_LINEAR, GL_TEXTURE_MAG_FILTER = 0x2800, GL_TEXTURE_MIN_FILTER, GL_TEXTURE_WRAP_S,
  GL_TEXTURE_WRAP_T, GL_CLAMP = 0x2900, GL_REPEAT, GL_COLOR_BUFFER_BIT = 0x4000, GL_RGBA8 = 0x8058,
  GL_VERTEX_ARRAY = 0x8074, GL_NORMAL_ARRAY, GL_COLOR_ARRAY, GL_BGRA = 0x80E1, GL_CLAMP_TO_EDGE = 0x812F,
  GL_TEXTURE0 = 0x84C0, GL_PROGRAM_ERROR_POSITION_ARB = 0x864B, GL_BUFFER_SIZE = 0x8764,
  GL_FRAGMENT_PROGRAM_ARB = 0x8804, GL_PROGRAM_ERROR_STRING_ARB = 0x8874, GL_PROGRAM_FORMAT_ASCII_ARB,
  GL_ARRAY_BUFFER = 0x8892, GL_ELEMENT_ARRAY_BUFFER, GL_READ_ONLY = 0x88B8, GL_WRITE_ONLY, GL_STREAM_DRAW = 0x88E0,
  GL_STREAM_DRAW_ARB = 0x88E0, GL_STREAM_COPY = 0x88E2, GL_STATIC_DRAW = 0x88E4, GL_DYNAMIC_DRAW = 0x88E8,
  GL_PIXEL_PACK_BUFFER = 0x88EB, GL_PIXEL_PACK_BUFFER_ARB = 0x88EB, GL_PIXEL_UNPACK_BUFFER,
  GL_PIXEL_UNPACK_BUFFER_ARB = 0x88EC, GL_FRAGMENT_SHADER = 0x8B30, GL_VERTEX_SHADER, GL_COMPILE_STATUS = 0x8B81,
  GL_LINK_STATUS, GL_EXTENSIONS = 0x1F03, GL_VERSION = 0x1F02
};

enum {
  GL_NONE = 0, GL_ZERO = 0, GL_MAP_READ_BIT = 1, GL_MAP_WRITE_BIT = 2, GL_QUAD_STRIP = 8, GL_POLYGON = 9,
  GL_LESS = 0x201, GL_LEQUAL = 0x203, GL_ONE_MINUS_SRC_COLOR = 0x301, GL_ONE_MINUS_DST_ALPHA = 0x305,
  GL_ONE_MINUS_DST_COLOR = 0x307, GL_FRONT = 0x404, GL_BACK = 0x405, GL_INVALID_FRAMEBUFFER_OPERATION = 0x506,
  GL_POINT_SMOOTH = 0xB10, GL_LINE_SMOOTH = 0xB20, GL_LIGHT_MODEL_AMBIENT = 0xB53, GL_COLOR_MATERIAL = 0xB57,
  GL_NORMALIZE = 0xBA1, GL_VIEWPORT = 0xBA2, GL_MODELVIEW_MATRIX = 0xBA6, GL_PROJECTION_MATRIX = 0xBA7,
  GL_RED_BITS = 0xD52, GL_DEPTH_BITS = 0xD56, GL_TEXTURE_1D = 0xDE0, GL_TEXTURE_BORDER_COLOR = 0x1004,
  GL_AMBIENT = 0x1200, GL_DIFFUSE = 0x1201, GL_SPECULAR = 0x1202, GL_POSITION = 0x1203, GL_BYTE = 0x1400,
  GL_SHORT = 0x1402, GL_UNSIGNED_SHORT = 0x1403, GL_DOUBLE = 0x140A, GL_SHININESS = 0x1601, GL_TEXTURE = 0x1702,
  GL_DEPTH_COMPONENT = 0x1902, GL_RED = 0x1903, GL_ALPHA = 0x1906, GL_FLAT = 0x1D00, GL_SMOOTH = 0x1D01,
  GL_REPLACE = 0x1E01, GL_VENDOR = 0x1F00, GL_RENDERER = 0x1F01, GL_MODULATE = 0x2100, GL_TEXTURE_ENV_MODE = 0x2200,
  GL_TEXTURE_ENV = 0x2300, GL_LINEAR_MIPMAP_LINEAR = 0x2703, GL_LIGHT0 = 0x4000, GL_LIGHT1 = 0x4001,
  GL_TEXTURE_3D = 0x806F, GL_TEXTURE_COORD_ARRAY = 0x8078, GL_CLAMP_TO_BORDER = 0x812D, GL_DEPTH_COMPONENT24 = 0x81A6,
  GL_DEPTH_COMPONENT24_ARB = 0x81A6, GL_FRAMEBUFFER_UNDEFINED = 0x8219, GL_R8 = 0x8229, GL_R32F = 0x822E,
  GL_TEXTURE1 = 0x84C1, GL_TEXTURE_RECTANGLE = 0x84F5, GL_TEXTURE_RECTANGLE_ARB = 0x84F5,
  GL_PROGRAM_POINT_SIZE = 0x8642, GL_VERTEX_PROGRAM_POINT_SIZE = 0x8642, GL_VERTEX_PROGRAM_POINT_SIZE_NV = 0x8642,
  GL_RGBA32F = 0x8814, GL_RGBA32F_ARB = 0x8814, GL_RGBA16F = 0x881A, GL_RGBA16F_ARB = 0x881A, GL_POINT_SPRITE = 0x8861,
  GL_POINT_SPRITE_ARB = 0x8861, GL_COORD_REPLACE = 0x8862, GL_COORD_REPLACE_ARB = 0x8862, GL_ARRAY_BUFFER_ARB = 0x8892,
  GL_ELEMENT_ARRAY_BUFFER_ARB = 0x8893, GL_READ_WRITE = 0x88BA, GL_STREAM_READ = 0x88E1, GL_DYNAMIC_DRAW_ARB = 0x88E8,
  GL_DYNAMIC_COPY = 0x88EA, GL_CLAMP_VERTEX_COLOR_ARB = 0x891A, GL_CLAMP_FRAGMENT_COLOR_ARB = 0x891B,
  GL_INFO_LOG_LENGTH = 0x8B84, GL_TEXTURE_BUFFER = 0x8C2A, GL_TEXTURE_BUFFER_EXT = 0x8C2A, GL_READ_FRAMEBUFFER = 0x8CA8,
  GL_DRAW_FRAMEBUFFER = 0x8CA9, GL_FRAMEBUFFER_COMPLETE = 0x8CD5, GL_FRAMEBUFFER_COMPLETE_EXT = 0x8CD5,
  GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT = 0x8CD6, GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT = 0x8CD7,
  GL_FRAMEBUFFER_UNSUPPORTED = 0x8CDD, GL_COLOR_ATTACHMENT0 = 0x8CE0, GL_COLOR_ATTACHMENT0_EXT = 0x8CE0,
  GL_DEPTH_ATTACHMENT = 0x8D00, GL_DEPTH_ATTACHMENT_EXT = 0x8D00, GL_FRAMEBUFFER = 0x8D40, GL_FRAMEBUFFER_EXT = 0x8D40,
  GL_RENDERBUFFER = 0x8D41, GL_RENDERBUFFER_EXT = 0x8D41, GL_RGBA8UI = 0x8D7C, GL_RGBA8UI_EXT = 0x8D7C,
  GL_RGBA_INTEGER = 0x8D99, GL_RGBA_INTEGER_EXT = 0x8D99, GL_GEOMETRY_SHADER = 0x8DD9, GL_GEOMETRY_SHADER_EXT = 0x8DD9
};

/* The types of the entry points that a program loads at run time. */
#include <ll/gl_entry_points.h>
#define __LL_GL_TYPE(result, function, name, ...) typedef result (*PFNGL##name##PROC)(__VA_ARGS__);
__LL_GL_ENTRY_POINTS(__LL_GL_TYPE)
__LL_GL_TYPE(void, , ACTIVETEXTURE, GLenum) __LL_GL_TYPE(void, , CLIENTACTIVETEXTURE, GLenum)

__LL_BEGIN_C
GLenum glGetError(void);
const GLubyte *glGetString(GLenum), *gluErrorString(GLenum);
void glEnable(GLenum), glDisable(GLenum), glEnableClientState(GLenum), glDisableClientState(GLenum),
    glClear(GLbitfield), glClearColor(float, float, float, float), glViewport(int, int, int, int), glFlush(void),
    glFinish(void), glGetIntegerv(GLenum, int *), glBlendFunc(GLenum, GLenum), glDepthMask(GLboolean),
    glPolygonMode(GLenum, GLenum), glPointSize(float), glPixelStorei(GLenum, int), glMatrixMode(GLenum),
    glLoadIdentity(void), glPushMatrix(void), glPopMatrix(void), glOrtho(double, double, double, double, double, double),
    glTranslatef(float, float, float), glScalef(float, float, float), glRotatef(float, float, float, float),
    glBegin(GLenum), glEnd(void), glVertex2f(float, float), glVertex3f(float, float, float),
    glTexCoord2f(float, float), glColor3f(float, float, float), glColor4f(float, float, float, float),
    glRasterPos2i(int, int), glVertexPointer(int, GLenum, int, const void *),
    glColorPointer(int, GLenum, int, const void *), glNormalPointer(GLenum, int, const void *),
    glDrawArrays(GLenum, int, int), glDrawElements(GLenum, int, GLenum, const void *),
    glDrawPixels(int, int, GLenum, GLenum, const void *), glReadPixels(int, int, int, int, GLenum, GLenum, void *),
    glGenTextures(int, GLuint *), glDeleteTextures(int, const GLuint *), glBindTexture(GLenum, GLuint),
    glTexParameteri(GLenum, GLenum, int), glTexParameterf(GLenum, GLenum, float),
    glTexImage2D(GLenum, int, int, int, int, int, GLenum, GLenum, const void *),
    glTexSubImage2D(GLenum, int, int, int, int, int, GLenum, GLenum, const void *),
    glActiveTexture(GLenum), glClientActiveTexture(GLenum), glColorMask(GLboolean, GLboolean, GLboolean, GLboolean),
    glDepthFunc(GLenum), glShadeModel(GLenum), glCullFace(GLenum), glReadBuffer(GLenum), glDrawBuffer(GLenum),
    glGetFloatv(GLenum, float *), glLineWidth(float), glLoadMatrixf(const float *), glMultMatrixf(const float *),
    glLightfv(GLenum, GLenum, const float *), glLightModelfv(GLenum, const float *), glMaterialf(GLenum, GLenum, float),
    glMaterialfv(GLenum, GLenum, const float *), glNormal3f(float, float, float), glColor3fv(const float *),
    glColor4fv(const float *), glVertex2i(int, int), glVertex3fv(const float *), glVertex3dv(const double *),
    glRasterPos2f(float, float), glRectf(float, float, float, float), glPixelZoom(float, float),
    glTexCoordPointer(int, GLenum, int, const void *), glTexEnvf(GLenum, GLenum, float), glTexEnvi(GLenum, GLenum, int),
    glTexParameterfv(GLenum, GLenum, const float *),
    gluLookAt(double, double, double, double, double, double, double, double, double),
    gluPerspective(double, double, double, double), gluOrtho2D(double, double, double, double);
__LL_END_C

/* Programs that do not ask for these declare them for themselves. */
#define __LL_GL_FUNCTION(result, function, name, ...) result gl##function(__VA_ARGS__);
#ifdef GL_GLEXT_PROTOTYPES
__LL_BEGIN_C
__LL_GL_ENTRY_POINTS(__LL_GL_FUNCTION)
__LL_END_C
#endif
