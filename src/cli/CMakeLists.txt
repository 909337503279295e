find_package(CLI11 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(splinecast ${sources})
target_link_libraries(splinecast PRIVATE CLI11::CLI11 splinecast_warnings)
foreach(layer base field io scene gpu sampler forces render compose lab ui)
  target_link_libraries(splinecast PRIVATE $<TARGET_NAME_IF_EXISTS:splinecast_${layer}>)
endforeach()
