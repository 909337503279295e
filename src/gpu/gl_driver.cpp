#include "gpu/gl_driver.h"

#include <glad/gl.h>

#include <glm/common.hpp>

#include "base/error.h"
#include "base/timing.h"
#include "gpu/gl_program.h"

namespace splinecast::gpu {
namespace {

constexpr size_t max_params_bytes = 4096;
// Transfers go through staging buffers of at most this size. Drivers move a buffer that the host touches itself into
// host memory, where kernels are slow.
constexpr size_t staging_bytes = size_t{8} << 20;

struct GlFormat {
  GLenum internal;
  GLenum channels;
  GLenum type;
};

GlFormat gl_format(Format format) {
  constexpr GlFormat formats[] = {{GL_R8, GL_RED, GL_UNSIGNED_BYTE},     {GL_R16, GL_RED, GL_UNSIGNED_SHORT},
                                  {GL_R16F, GL_RED, GL_HALF_FLOAT},      {GL_R32F, GL_RED, GL_FLOAT},
                                  {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE}, {GL_RGBA32F, GL_RGBA, GL_FLOAT}};
  return formats[static_cast<size_t>(format)];
}

GLenum gl_target(const TextureSpec& spec) { return spec.dimensions == 2 ? GL_TEXTURE_2D : GL_TEXTURE_3D; }

struct GlHandle final : Handle {
  const GlContext* context = nullptr;
  GLuint texture = 0;
  GLuint buffer = 0;
  GLuint imported = 0;
  GLuint64EXT address = 0;  // of a buffer, once a kernel has needed it

  ~GlHandle() override {
    if (!context->enter()) return;
    glDeleteTextures(1, &texture);
    glDeleteBuffers(1, &buffer);
    if (imported) glDeleteMemoryObjectsEXT(1, &imported);
  }
};

struct GlKernel final : Kernel {
  const GlContext* context = nullptr;
  GLuint program = 0;
  std::vector<GLint> locations;  // of the slots, where buffers are pointers

  ~GlKernel() override {
    if (context->enter()) glDeleteProgram(program);
  }
};

int gl_integer(GLenum key) {
  GLint value = 0;
  glGetIntegerv(key, &value);
  return value;
}

std::string gl_text(GLenum key) { return reinterpret_cast<const char*>(glGetString(key)); }

DeviceInfo describe_gl_device() {
  DeviceInfo info{
      .name = gl_text(GL_RENDERER), .vendor = gl_text(GL_VENDOR), .driver = gl_text(GL_VERSION), .doubles = true};
  for (const char* renderer : {"llvmpipe", "softpipe", "swiftshader", "software"}) {
    info.software |= contains_any_case(info.name, renderer);
  }
  info.max_texture_2d = gl_integer(GL_MAX_TEXTURE_SIZE);
  info.max_texture_3d = gl_integer(GL_MAX_3D_TEXTURE_SIZE);
  info.max_group_items = gl_integer(GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS);
  GLint64 max_block = 0;
  glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &max_block);
  info.max_buffer = max_block;
  if (GLAD_GL_NVX_gpu_memory_info && !info.software) {
    // Not the total that is available, in which radeonsi counts the host's memory across the bus.
    info.memory = static_cast<size_t>(gl_integer(GL_GPU_MEMORY_INFO_DEDICATED_VIDMEM_NVX)) * 1024;
  }
  return info;
}

void give_texture_storage(const TextureSpec& spec, GLuint imported) {
  const GLenum target = gl_target(spec);
  const GLenum format = gl_format(spec.format).internal;
  const glm::ivec3 size = spec.size;
  if (spec.dimensions == 2) {
    imported ? glTexStorageMem2DEXT(target, 1, format, size.x, size.y, imported, 0)
             : glTexStorage2D(target, 1, format, size.x, size.y);
  } else {
    imported ? glTexStorageMem3DEXT(target, 1, format, size.x, size.y, size.z, imported, 0)
             : glTexStorage3D(target, 1, format, size.x, size.y, size.z);
  }
  glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R}) {
    glTexParameteri(target, axis, GL_CLAMP_TO_EDGE);
  }
}

// From `texels`, or from the start of the bound pixel buffer where that is null.
void unpack_texture(const Memory& texture, const void* texels, const Part& box) {
  const TextureSpec& spec = *texture.shape.texture;
  const GlFormat format = gl_format(spec.format);
  glBindTexture(gl_target(spec), GlDriver::name_of(texture));
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  if (spec.dimensions == 2) {
    glTexSubImage2D(GL_TEXTURE_2D, 0, box.first.x, box.first.y, box.count.x, box.count.y, format.channels, format.type,
                    texels);
  } else {
    glTexSubImage3D(GL_TEXTURE_3D, 0, box.first.x, box.first.y, box.first.z, box.count.x, box.count.y, box.count.z,
                    format.channels, format.type, texels);
  }
}

GLuint64EXT address_of(const Memory& buffer) {
  auto& handle = static_cast<GlHandle&>(*buffer.handles.gl);
  if (handle.address == 0) {
    glMakeNamedBufferResidentNV(handle.buffer, GL_READ_WRITE);
    glGetNamedBufferParameterui64vNV(handle.buffer, GL_BUFFER_GPU_ADDRESS_NV, &handle.address);
  }
  return handle.address;
}

void run_fragments(glm::ivec3 size) {
  GLuint framebuffer = 0;
  GLuint vertices = 0;
  glGenFramebuffers(1, &framebuffer);
  glGenVertexArrays(1, &vertices);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
  glFramebufferParameteri(GL_DRAW_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_WIDTH, size.x);
  glFramebufferParameteri(GL_DRAW_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_HEIGHT, size.y);
  glBindVertexArray(vertices);
  glViewport(0, 0, size.x, size.y);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  glDeleteVertexArrays(1, &vertices);
  glDeleteFramebuffers(1, &framebuffer);
}

bool has_gl_extension(std::string_view name) {
  GLint count = 0;
  glGetIntegerv(GL_NUM_EXTENSIONS, &count);
  for (GLint i = 0; i < count; ++i) {
    if (name == reinterpret_cast<const char*>(glGetStringi(GL_EXTENSIONS, i))) return true;
  }
  return false;
}

}  // namespace

GlDriver::GlDriver(std::unique_ptr<GlContext> context) : context_(std::move(context)) {
  const auto find = [](void* owner, const char* name) { return static_cast<GlContext*>(owner)->find_function(name); };
  if (const int version = gladLoadGLUserPtr(find, context_.get()); version < GLAD_MAKE_VERSION(4, 3)) {
    fail("OpenGL {}.{} is older than 4.3. Update the graphics driver, or use --backend cl.",
         GLAD_VERSION_MAJOR(version), GLAD_VERSION_MINOR(version));
  }
  info_ = describe_gl_device();
  // GL_NV_shader_buffer_store is never listed: the second of these implies it.
  has_pointers_ = GLAD_GL_NV_shader_buffer_load && GLAD_GL_NV_gpu_shader5;
  info_.max_struct_buffer = info_.max_buffer;
  // The same share as NVIDIA's OpenCL allows.
  if (has_pointers_) info_.max_buffer = std::max(info_.max_buffer, info_.memory / 4);
  support_ = {
      .vendor = info_.vendor, .software = info_.software, .imports = has_gl_extension(external_kind().gl_extension)};
  if (GLAD_GL_EXT_memory_object) glGetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, 0, support_.uuid.emplace().data());
  for (int axis = 0; axis < 3; ++axis) glGetIntegeri_v(GL_MAX_COMPUTE_WORK_GROUP_COUNT, axis, &max_groups_[axis]);
  // llvmpipe's timer does not cover compute shaders.
  has_timer_ = !info_.software;
  cuts_launches = !info_.software;

  for (GLuint* buffer : {&params_, &upload_, &download_}) glGenBuffers(1, buffer);
  glBindBuffer(GL_UNIFORM_BUFFER, params_);
  glBufferData(GL_UNIFORM_BUFFER, max_params_bytes, nullptr, GL_DYNAMIC_DRAW);
  glGenSamplers(1, &repeat_sampler_);
  glSamplerParameteri(repeat_sampler_, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  check("starting");
}

GlDriver::~GlDriver() {
  if (!context_->enter()) return;
  for (const GLuint buffer : {params_, upload_, download_}) glDeleteBuffers(1, &buffer);
  glDeleteSamplers(1, &repeat_sampler_);
  for (const auto& [timer, launch] : running_timers_) glDeleteQueries(1, &timer);
  for (const GLuint timer : free_timers_) glDeleteQueries(1, &timer);
}

void GlDriver::enter() const {
  if (!context_->enter()) fail("the OpenGL context is lost, or in use on another thread");
}

void GlDriver::check(std::string_view doing) const {
  const GLenum error = glGetError();
  if (error == GL_NO_ERROR) return;
  if (error == GL_OUT_OF_MEMORY) fail_out_of_memory(info_, doing);
  if (error == GL_CONTEXT_LOST) fail_device_lost(info_, doing);
  fail("OpenGL error {:#x} while {}", error, doing);
}

unsigned GlDriver::name_of(const Memory& memory) {
  const auto& handle = static_cast<const GlHandle&>(*memory.handles.gl);
  return memory.shape.texture ? handle.texture : handle.buffer;
}

std::unique_ptr<Kernel> GlDriver::compile(const KernelSpec& spec) {
  enter();
  auto kernel = std::make_unique<GlKernel>();
  kernel->context = context_.get();
  kernel->program = build_gl_program(spec, *this, has_pointers_);
  for (const Slot& slot : spec.slots)
    kernel->locations.push_back(glGetUniformLocation(kernel->program, slot.name.c_str()));
  check("building kernels/" + spec.file);
  return kernel;
}

std::unique_ptr<Handle> GlDriver::allocate(const Shape& shape) {
  enter();
  return create(shape, 0);
}

std::unique_ptr<Handle> GlDriver::import(const Shape& shape, const ExternalAllocation& allocation) {
  enter();
  const intptr_t handle = allocation.open_handle();
  GLuint imported = 0;
  glCreateMemoryObjectsEXT(1, &imported);
  const GLint dedicated = GL_TRUE;
  glMemoryObjectParameterivEXT(imported, GL_DEDICATED_MEMORY_OBJECT_EXT, &dedicated);
  import_handle(*context_, imported, allocation.bytes, handle);
  release_handle(handle, true);
  return create(shape, imported);
}

std::unique_ptr<Handle> GlDriver::create(const Shape& shape, unsigned imported) {
  auto handle = std::make_unique<GlHandle>();
  handle->context = context_.get();
  handle->imported = imported;
  if (shape.texture) {
    glGenTextures(1, &handle->texture);
    glBindTexture(gl_target(*shape.texture), handle->texture);
    give_texture_storage(*shape.texture, imported);
  } else {
    const auto bytes = static_cast<GLsizeiptr>(shape.allocated_bytes());
    glGenBuffers(1, &handle->buffer);
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, handle->buffer);
    imported ? glBufferStorageMemEXT(GL_SHADER_STORAGE_BUFFER, bytes, imported, 0)
             : glBufferData(GL_SHADER_STORAGE_BUFFER, bytes, nullptr, GL_STATIC_COPY);
  }
  check(fmt::format("allocating {} MiB", shape.bytes >> 20));
  return handle;
}

void GlDriver::bind(const Kernel& kernel, std::span<Memory* const> memories) const {
  GLuint buffers = 0;
  GLuint textures = 0;
  GLuint pictures = 0;
  for (size_t i = 0; i < memories.size(); ++i) {
    const Memory& memory = *memories[i];
    const Slot::Kind kind = kernel.spec.slots[i].kind;
    if (!memory.shape.texture && has_pointers_ && !kernel.spec.slots[i].holds_structs()) {
      glUniformui64NV(static_cast<const GlKernel&>(kernel).locations[i], address_of(memory));
    } else if (!memory.shape.texture) {
      if (memory.shape.bytes > info_.max_struct_buffer) {
        throw Error(fmt::format("the {} need {} MiB, and OpenGL holds {} in one block", kernel.spec.slots[i].name,
                                memory.shape.bytes >> 20, info_.max_struct_buffer >> 20),
                    Error::Kind::out_of_memory);
      }
      glBindBufferRange(GL_SHADER_STORAGE_BUFFER, buffers++, name_of(memory), 0,
                        static_cast<GLsizeiptr>(memory.shape.word_bytes()));
    } else if (kind == Slot::Kind::picture) {
      glBindImageTexture(pictures++, name_of(memory), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    } else {
      glActiveTexture(GL_TEXTURE0 + textures);
      glBindTexture(gl_target(*memory.shape.texture), name_of(memory));
      glBindSampler(textures++, kind == Slot::Kind::repeating_3d ? repeat_sampler_ : 0);
    }
  }
  glActiveTexture(GL_TEXTURE0);
}

void GlDriver::run_compute(const Part& groups, glm::ivec3 group) const {
  const glm::ivec3 step = glm::min(groups.count, max_groups_);
  for (int z = 0; z < groups.count.z; z += step.z) {
    for (int y = 0; y < groups.count.y; y += step.y) {
      for (int x = 0; x < groups.count.x; x += step.x) {
        const glm::ivec3 count = glm::min(step, groups.count - glm::ivec3(x, y, z));
        const glm::ivec3 first_item = (groups.first + glm::ivec3(x, y, z)) * group;
        glUniform3i(0, first_item.x, first_item.y, first_item.z);
        glDispatchCompute(count.x, count.y, count.z);
      }
    }
  }
}

void GlDriver::dispatch(const Launch& launch, std::span<const std::byte> params, std::span<Memory* const> memories) {
  const Kernel& kernel = *launch.kernel;
  enter();
  glUseProgram(static_cast<const GlKernel&>(kernel).program);
  glBindBufferBase(GL_UNIFORM_BUFFER, 0, params_);
  glBufferSubData(GL_UNIFORM_BUFFER, 0, static_cast<GLsizeiptr>(params.size()), params.data());
  bind(kernel, memories);
  const auto run = [&] {
    kernel.spec.fragment ? run_fragments(launch.groups.count * kernel.spec.group)
                         : run_compute(launch.groups, kernel.spec.group);
  };

  if (has_timer_) {
    if (running_timers_.size() == max_pending_timers) read_oldest_timer();
    if (free_timers_.empty()) glGenQueries(1, &free_timers_.emplace_back());
    running_timers_.emplace_back(free_timers_.back(), launch);
    free_timers_.pop_back();
    glBeginQuery(GL_TIME_ELAPSED, running_timers_.back().first);
    run();
    glEndQuery(GL_TIME_ELAPSED);
  } else {
    glFinish();
    const Stopwatch watch;
    run();
    glFinish();
    record(launch, watch.ms());
  }
  // Outside the timer, as the wait between OpenCL's kernels is.
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

void GlDriver::write(const Memory& memory, std::span<const std::byte> bytes, size_t offset) {
  if (memory.shape.texture) return write_texels(memory, bytes, {.count = memory.shape.texture->size});
  enter();
  glBindBuffer(GL_COPY_READ_BUFFER, upload_);
  glBindBuffer(GL_COPY_WRITE_BUFFER, name_of(memory));
  for (size_t done = 0; done < bytes.size(); done += staging_bytes) {
    const auto count = static_cast<GLsizeiptr>(std::min(staging_bytes, bytes.size() - done));
    glBufferData(GL_COPY_READ_BUFFER, count, &bytes[done], GL_STREAM_DRAW);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, static_cast<GLintptr>(offset + done), count);
  }
  check("writing to device memory");
}

void GlDriver::write_texels(const Memory& texture, std::span<const std::byte> bytes, const Part& texels) {
  enter();
  unpack_texture(texture, bytes.data(), texels);
  check("writing to device memory");
}

void GlDriver::read(const Memory& memory, std::span<std::byte> bytes, size_t offset) {
  enter();
  if (const auto& spec = memory.shape.texture) {
    const GlFormat format = gl_format(spec->format);
    glBindTexture(gl_target(*spec), name_of(memory));
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glGetTexImage(gl_target(*spec), 0, format.channels, format.type, bytes.data());
  } else {
    glBindBuffer(GL_COPY_READ_BUFFER, name_of(memory));
    glBindBuffer(GL_COPY_WRITE_BUFFER, download_);
    if (const size_t needed = std::min(staging_bytes, bytes.size()); needed > download_bytes_) {
      glBufferData(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(needed), nullptr, GL_STREAM_READ);
      download_bytes_ = needed;
    }
    for (size_t done = 0; done < bytes.size(); done += staging_bytes) {
      const auto count = static_cast<GLsizeiptr>(std::min(staging_bytes, bytes.size() - done));
      glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(offset + done), 0, count);
      glGetBufferSubData(GL_COPY_WRITE_BUFFER, 0, count, &bytes[done]);
    }
  }
  check("reading device memory");
}

void GlDriver::fill(const Memory& buffer, uint32_t word) {
  enter();
  glBindBuffer(GL_COPY_WRITE_BUFFER, name_of(buffer));
  glClearBufferData(GL_COPY_WRITE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, &word);
}

void GlDriver::copy(const Memory& buffer, const Memory& texture) {
  enter();
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, name_of(buffer));
  unpack_texture(texture, nullptr, {.count = texture.shape.texture->size});
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  check("filling a texture");
}

void GlDriver::wait() {
  enter();
  glFinish();
  check("running kernels");
}

void GlDriver::read_oldest_timer() {
  const auto [timer, launch] = running_timers_.front();
  running_timers_.pop_front();
  free_timers_.push_back(timer);
  GLuint64 nanoseconds = 0;
  glGetQueryObjectui64v(timer, GL_QUERY_RESULT, &nanoseconds);
  record(launch, static_cast<double>(nanoseconds) * 1e-6);
}

void GlDriver::read_timers() {
  while (!running_timers_.empty()) read_oldest_timer();
}

}  // namespace splinecast::gpu
