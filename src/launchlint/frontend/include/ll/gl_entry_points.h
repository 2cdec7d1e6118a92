/* OpenGL's functions after version 1.3: the result, the name, the name in capitals and the parameters. */
#pragma once

/* One that began as an extension, and has that name too. */
#define __LL_GL_ALSO(_, suffix, result, function, name, ...) \
  _(result, function, name, __VA_ARGS__) _(result, function##suffix, name##suffix, __VA_ARGS__)
#define __LL_GL_ENTRY_POINTS(_) \
  __LL_GL_ALSO(_, ARB, void, GenBuffers, GENBUFFERS, int, GLuint *) \
  __LL_GL_ALSO(_, ARB, void, DeleteBuffers, DELETEBUFFERS, int, const GLuint *) \
  __LL_GL_ALSO(_, ARB, void, BindBuffer, BINDBUFFER, GLenum, GLuint) \
  __LL_GL_ALSO(_, ARB, void, BufferData, BUFFERDATA, GLenum, GLsizeiptr, const void *, GLenum) \
  _(void, BufferSubData, BUFFERSUBDATA, GLenum, GLintptr, GLsizeiptr, const void *) \
  _(void *, MapBuffer, MAPBUFFER, GLenum, GLenum) \
  _(void *, MapBufferRange, MAPBUFFERRANGE, GLenum, GLintptr, GLsizeiptr, GLbitfield) \
  _(GLboolean, UnmapBuffer, UNMAPBUFFER, GLenum) \
  _(void, GetBufferParameteriv, GETBUFFERPARAMETERIV, GLenum, GLenum, int *) \
  __LL_GL_ALSO(_, EXT, void, TexBuffer, TEXBUFFER, GLenum, GLenum, GLuint) \
  _(void, GenVertexArrays, GENVERTEXARRAYS, int, GLuint *) \
  _(void, DeleteVertexArrays, DELETEVERTEXARRAYS, int, const GLuint *) \
  _(void, BindVertexArray, BINDVERTEXARRAY, GLuint) \
  _(void, EnableVertexAttribArray, ENABLEVERTEXATTRIBARRAY, GLuint) \
  _(void, DisableVertexAttribArray, DISABLEVERTEXATTRIBARRAY, GLuint) \
  _(void, VertexAttribPointer, VERTEXATTRIBPOINTER, GLuint, int, GLenum, GLboolean, int, const void *) \
  _(GLuint, CreateProgram, CREATEPROGRAM, void) \
  _(void, DeleteProgram, DELETEPROGRAM, GLuint) \
  _(void, LinkProgram, LINKPROGRAM, GLuint) \
  _(void, UseProgram, USEPROGRAM, GLuint) \
  _(void, GetProgramiv, GETPROGRAMIV, GLuint, GLenum, int *) \
  _(void, GetProgramInfoLog, GETPROGRAMINFOLOG, GLuint, int, int *, char *) \
  __LL_GL_ALSO(_, EXT, void, ProgramParameteri, PROGRAMPARAMETERI, GLuint, GLenum, int) \
  _(GLuint, CreateShader, CREATESHADER, GLenum) \
  _(void, DeleteShader, DELETESHADER, GLuint) \
  _(void, CompileShader, COMPILESHADER, GLuint) \
  _(void, AttachShader, ATTACHSHADER, GLuint, GLuint) \
  _(void, ShaderSource, SHADERSOURCE, GLuint, int, const char *const *, const int *) \
  _(void, GetShaderiv, GETSHADERIV, GLuint, GLenum, int *) \
  _(void, GetShaderInfoLog, GETSHADERINFOLOG, GLuint, int, int *, char *) \
  _(int, GetUniformLocation, GETUNIFORMLOCATION, GLuint, const char *) \
  _(int, GetAttribLocation, GETATTRIBLOCATION, GLuint, const char *) \
  __LL_GL_ALSO(_, EXT, void, BindFragDataLocation, BINDFRAGDATALOCATION, GLuint, GLuint, const char *) \
  _(void, Uniform1i, UNIFORM1I, int, int) \
  _(void, Uniform1f, UNIFORM1F, int, float) \
  _(void, Uniform2f, UNIFORM2F, int, float, float) \
  _(void, Uniform3f, UNIFORM3F, int, float, float, float) \
  _(void, Uniform4f, UNIFORM4F, int, float, float, float, float) \
  _(void, Uniform1fv, UNIFORM1FV, int, int, const float *) \
  _(void, Uniform2fv, UNIFORM2FV, int, int, const float *) \
  _(void, Uniform3fv, UNIFORM3FV, int, int, const float *) \
  _(void, Uniform4fv, UNIFORM4FV, int, int, const float *) \
  _(void, UniformMatrix4fv, UNIFORMMATRIX4FV, int, int, GLboolean, const float *) \
  _(void, SecondaryColor3fv, SECONDARYCOLOR3FV, const float *) \
  __LL_GL_ALSO(_, ARB, void, ClampColor, CLAMPCOLOR, GLenum, GLenum) \
  _(void, GenProgramsARB, GENPROGRAMSARB, int, GLuint *) \
  _(void, DeleteProgramsARB, DELETEPROGRAMSARB, int, const GLuint *) \
  _(void, BindProgramARB, BINDPROGRAMARB, GLenum, GLuint) \
  _(void, ProgramStringARB, PROGRAMSTRINGARB, GLenum, GLenum, int, const void *) \
  __LL_GL_ALSO(_, EXT, void, GenFramebuffers, GENFRAMEBUFFERS, int, GLuint *) \
  __LL_GL_ALSO(_, EXT, void, DeleteFramebuffers, DELETEFRAMEBUFFERS, int, const GLuint *) \
  __LL_GL_ALSO(_, EXT, void, BindFramebuffer, BINDFRAMEBUFFER, GLenum, GLuint) \
  __LL_GL_ALSO(_, EXT, GLenum, CheckFramebufferStatus, CHECKFRAMEBUFFERSTATUS, GLenum) \
  __LL_GL_ALSO(_, EXT, void, GetFramebufferAttachmentParameteriv, GETFRAMEBUFFERATTACHMENTPARAMETERIV, GLenum, GLenum, GLenum, int *) \
  __LL_GL_ALSO(_, EXT, void, FramebufferTexture1D, FRAMEBUFFERTEXTURE1D, GLenum, GLenum, GLenum, GLuint, int) \
  __LL_GL_ALSO(_, EXT, void, FramebufferTexture2D, FRAMEBUFFERTEXTURE2D, GLenum, GLenum, GLenum, GLuint, int) \
  __LL_GL_ALSO(_, EXT, void, FramebufferTexture3D, FRAMEBUFFERTEXTURE3D, GLenum, GLenum, GLenum, GLuint, int, int) \
  __LL_GL_ALSO(_, EXT, void, FramebufferRenderbuffer, FRAMEBUFFERRENDERBUFFER, GLenum, GLenum, GLenum, GLuint) \
  __LL_GL_ALSO(_, EXT, void, GenRenderbuffers, GENRENDERBUFFERS, int, GLuint *) \
  __LL_GL_ALSO(_, EXT, void, DeleteRenderbuffers, DELETERENDERBUFFERS, int, const GLuint *) \
  __LL_GL_ALSO(_, EXT, void, BindRenderbuffer, BINDRENDERBUFFER, GLenum, GLuint) \
  __LL_GL_ALSO(_, EXT, void, RenderbufferStorage, RENDERBUFFERSTORAGE, GLenum, GLenum, int, int) \
  __LL_GL_ALSO(_, EXT, void, GenerateMipmap, GENERATEMIPMAP, GLenum)
