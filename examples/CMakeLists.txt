# The examples, against an installed Splinecast: cmake -S examples -B examples-build -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.22)
project(splinecast_examples C CXX)
find_package(splinecast 0.1 REQUIRED)
link_libraries(splinecast::splinecast)

add_executable(example_c c/sample.c)
add_executable(example_cpp cpp/orbit.cpp)
target_compile_features(example_cpp PRIVATE cxx_std_17)

find_package(OpenCL)
if(OpenCL_FOUND)
  add_executable(example_opencl opencl/own_buffers.c)
  target_link_libraries(example_opencl OpenCL::OpenCL)
endif()

include(CheckLanguage)
check_language(Fortran)
if(CMAKE_Fortran_COMPILER)
  enable_language(Fortran)
  get_target_property(headers splinecast::splinecast INTERFACE_INCLUDE_DIRECTORIES)
  add_executable(example_fortran ${headers}/splinecast.f90 fortran/relax.f90)
endif()
