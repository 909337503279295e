cmake_minimum_required(VERSION 3.22)
project(splinecast VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Tricubic volume raycaster and field sampler for OpenGL and OpenCL")

option(SPLINECAST_TESTS "Build the tests" ON)
option(SPLINECAST_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(WIN32)
  include(packaging/windows/options.cmake)
endif()
include(cmake/Layer.cmake)
include(cmake/Embed.cmake)
include(third_party/Dependencies.cmake)

# Each folder links only to those before it.
foreach(layer base platform data io gpu spline scene dynamics document analysis render figure lab api ui cli)
  add_subdirectory(src/${layer})
endforeach()

include(cmake/Install.cmake)

if(SPLINECAST_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
