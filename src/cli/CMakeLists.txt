file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(splinecast ${sources})
target_link_libraries(splinecast PRIVATE splinecast_io splinecast_analysis splinecast_dynamics splinecast_figure splinecast_lab splinecast_ui
                      splinecast_warnings)
if(WIN32)
  target_sources(splinecast PRIVATE ${PROJECT_SOURCE_DIR}/packaging/windows/splinecast.rc)
  # As much stack as Linux gives each thread.
  target_link_options(splinecast PRIVATE LINKER:--stack,8388608)
endif()
