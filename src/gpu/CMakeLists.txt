find_package(OpenCL REQUIRED)
include(${PROJECT_SOURCE_DIR}/third_party/Glad.cmake)

splinecast_layer(gpu PUBLIC splinecast_data PRIVATE splinecast_glad OpenCL::OpenCL)
target_include_directories(splinecast_gpu SYSTEM PRIVATE ${VULKAN_HEADERS})
# OpenCL 3.0 calls are made only on devices that import external memory; all else is 1.2.
target_compile_definitions(splinecast_gpu PRIVATE VK_NO_PROTOTYPES CL_TARGET_OPENCL_VERSION=300
                           CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120)

file(GLOB_RECURSE kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*.h ${PROJECT_SOURCE_DIR}/kernels/*.cl
     ${PROJECT_SOURCE_DIR}/kernels/*.cu ${PROJECT_SOURCE_DIR}/shaders/*.glsl)
splinecast_embed(splinecast_gpu kernel_files ${PROJECT_SOURCE_DIR} ${kernels})
