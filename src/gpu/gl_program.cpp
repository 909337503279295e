#include "gpu/gl_program.h"

#include <glad/gl.h>

#include <cstring>

#include "gpu/program_cache.h"
#include "platform/system.h"

namespace splinecast::gpu {
namespace {

// A lost context gives no answer, and must end a wait.
bool has_status(GLuint program, GLenum status) {
  GLint reached = GL_TRUE;
  glGetProgramiv(program, status, &reached);
  return reached == GL_TRUE;
}

std::string gl_log(PFNGLGETSHADERINFOLOGPROC get, GLuint object) {
  std::string log(8192, '\0');
  GLsizei length = 0;
  get(object, static_cast<GLsizei>(log.size()), &length, log.data());
  log.resize(length);
  return log;
}

// The shader lives as long as the program.
GLuint attach_shader(GLuint program, GLenum stage, const std::string& source) {
  const GLuint shader = glCreateShader(stage);
  const char* text = source.c_str();
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
  glDeleteShader(shader);
  return shader;
}

// A binary is stored after its format.
bool load_gl_binary(GLuint program, const std::string& stored) {
  GLenum format = 0;
  if (stored.size() <= sizeof format) return false;
  std::memcpy(&format, stored.data(), sizeof format);
  glProgramBinary(program, format, stored.data() + sizeof format, static_cast<GLsizei>(stored.size() - sizeof format));
  glGetError();  // a driver may refuse any binary
  return has_status(program, GL_LINK_STATUS);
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

unsigned build_gl_program(const KernelSpec& spec, const Driver& driver, bool pointers) {
  const std::string source = kernel_source(spec, Api::gl, pointers);
  const CachedProgram cached(cache_directory(), driver.info(), source);
  const GLuint program = glCreateProgram();
  if (const auto stored = cached.load(); stored && load_gl_binary(program, *stored)) return program;

  const GLuint shader = attach_shader(program, spec.fragment ? GL_FRAGMENT_SHADER : GL_COMPUTE_SHADER, source);
  if (spec.fragment) attach_shader(program, GL_VERTEX_SHADER, expand_includes("shaders/cover.glsl", Api::gl, false));
  glProgramParameteri(program, GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
  glLinkProgram(program);
  if (driver.while_compiling && GLAD_GL_KHR_parallel_shader_compile) {
    wait_until([&] { return has_status(program, GL_COMPLETION_STATUS_KHR); }, driver.while_compiling);
  }
  if (!has_status(program, GL_LINK_STATUS)) {
    const std::string log = gl_log(glGetShaderInfoLog, shader) + gl_log(glGetProgramInfoLog, program);
    glDeleteProgram(program);
    fail_build(Api::gl, driver.info(), spec, name_files_in_glsl_log(log));
  }
  store_gl_binary(program, cached);
  return program;
}

}  // namespace splinecast::gpu
