file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(splinecast_api SHARED ${sources})
add_library(splinecast::splinecast ALIAS splinecast_api)
target_link_libraries(splinecast_api PRIVATE splinecast_figure splinecast_dynamics splinecast_document splinecast_warnings)
target_include_directories(splinecast_api PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
# Hidden visibility alone would still export the standard library's templates.
target_link_options(splinecast_api PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
                    LINKER:--no-undefined $<$<PLATFORM_ID:Windows>:LINKER:--export-all-symbols>)
# SOVERSION counts breaks of the ABI, of which there are to be none. It does not follow the project's version.
set_target_properties(splinecast_api PROPERTIES OUTPUT_NAME splinecast VERSION ${PROJECT_VERSION} SOVERSION 0
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                      LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
