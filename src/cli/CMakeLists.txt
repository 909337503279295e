file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(splinecast ${sources})
target_link_libraries(splinecast PRIVATE splinecast_io splinecast_analysis splinecast_dynamics splinecast_figure splinecast_lab splinecast_ui
                      splinecast_warnings)
