find_package(GTest REQUIRED)

# One program for each folder of tests/unit, which is named after the layer that it tests.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit unit/*/*.cpp)
foreach(source ${sources})
  cmake_path(GET source PARENT_PATH layer)
  if(NOT TARGET test_${layer})
    add_executable(test_${layer})
    target_link_libraries(test_${layer} PRIVATE splinecast_${layer} splinecast_warnings GTest::gtest_main)
    add_test(NAME unit_${layer} COMMAND test_${layer})
  endif()
  target_sources(test_${layer} PRIVATE unit/${source})
endforeach()

if(WIN32)
  return()
endif()

# Run by test_soak.py.
add_executable(soak soak/soak.cpp)
target_link_libraries(soak PRIVATE splinecast_lab splinecast_glad splinecast_warnings)

# Set by scripts/fuzz, with clang and its sanitizers.
if(SPLINECAST_FUZZ)
  add_subdirectory(fuzz)
else()
  # Only compiled, so that it keeps up with the code.
  add_library(fuzz_entry OBJECT fuzz/fuzz.cpp)
  target_link_libraries(fuzz_entry PRIVATE splinecast_gpu splinecast_document splinecast_warnings)
endif()

find_package(OpenGL REQUIRED COMPONENTS GLX OpenGL)
foreach(driver failing_driver other_device)
  add_library(${driver} MODULE faults/${driver}.cpp)
  target_compile_definitions(${driver} PRIVATE CL_TARGET_OPENCL_VERSION=120 EGL_NO_X11 GL_GLEXT_PROTOTYPES)
  target_link_libraries(${driver} PRIVATE splinecast_warnings OpenGL::GLX OpenGL::OpenGL ${CMAKE_DL_LIBS})
  set_target_properties(${driver} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()
