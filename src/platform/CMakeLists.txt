find_package(OpenCL REQUIRED)
find_path(VULKAN_HEADERS vulkan/vulkan_core.h REQUIRED)

splinecast_layer(platform PUBLIC splinecast_base Threads::Threads
                 PRIVATE ${CMAKE_DL_LIBS} "$<$<PLATFORM_ID:Windows>:opengl32;gdi32;ole32;shell32;uuid>")
target_include_directories(splinecast_platform SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS} ${VULKAN_HEADERS})
target_compile_definitions(splinecast_platform PRIVATE EGL_NO_X11 VK_NO_PROTOTYPES CL_TARGET_OPENCL_VERSION=300
                           "$<$<PLATFORM_ID:Windows>:NOMINMAX;UNICODE>")
