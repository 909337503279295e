#include "gpu/gl_program.h"

#include <glad/gl.h>

#include <cstring>

#include "base/platform.h"
#include "gpu/driver.h"
#include "gpu/program_cache.h"

namespace splinecast::gpu {
namespace {

bool is_linked(GLuint program) {
  GLint linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  return linked == GL_TRUE;
}

std::string gl_log(PFNGLGETSHADERINFOLOGPROC get, GLuint object) {
  std::string log(8192, '\0');
  GLsizei length = 0;
  get(object, static_cast<GLsizei>(log.size()), &length, log.data());
  log.resize(length);
  return log;
}

// Returns the compiler's log.
std::string attach_shader(GLuint program, GLenum stage, const std::string& source) {
  const GLuint shader = glCreateShader(stage);
  const char* text = source.c_str();
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
  std::string log = gl_log(glGetShaderInfoLog, shader);
  glDeleteShader(shader);
  return log;
}

// A binary is stored after its format.
bool load_gl_binary(GLuint program, const std::string& stored) {
  GLenum format = 0;
  if (stored.size() <= sizeof format) return false;
  std::memcpy(&format, stored.data(), sizeof format);
  glProgramBinary(program, format, stored.data() + sizeof format, static_cast<GLsizei>(stored.size() - sizeof format));
  glGetError();  // a driver may refuse any binary
  return is_linked(program);
}

void store_gl_binary(GLuint program, const CachedProgram& cached) {
  GLint length = 0;
  glGetProgramiv(program, GL_PROGRAM_BINARY_LENGTH, &length);
  if (length == 0) return;
  GLenum format = 0;
  std::string stored(sizeof format + length, '\0');
  glGetProgramBinary(program, length, nullptr, &format, stored.data() + sizeof format);
  std::memcpy(stored.data(), &format, sizeof format);
  cached.store(stored);
}

}  // namespace

unsigned build_gl_program(const KernelSpec& spec, const DeviceInfo& device) {
  const std::string source = kernel_source(spec, Api::gl);
  const CachedProgram cached(cache_directory(), device, source);
  const GLuint program = glCreateProgram();
  if (const auto stored = cached.load(); stored && load_gl_binary(program, *stored)) return program;

  std::string log = attach_shader(program, spec.fragment ? GL_FRAGMENT_SHADER : GL_COMPUTE_SHADER, source);
  if (spec.fragment)
    log += attach_shader(program, GL_VERTEX_SHADER, expand_includes("shaders/cover.glsl", Api::gl, false));
  glProgramParameteri(program, GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
  glLinkProgram(program);
  if (!is_linked(program)) {
    log += gl_log(glGetProgramInfoLog, program);
    glDeleteProgram(program);
    fail_build(Api::gl, device, spec, name_files_in_glsl_log(log));
  }
  store_gl_binary(program, cached);
  return program;
}

}  // namespace splinecast::gpu
