pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
include(${PROJECT_SOURCE_DIR}/third_party/Inter.cmake)

splinecast_layer(compose PUBLIC splinecast_render PRIVATE splinecast_forces PkgConfig::stb)
cmake_path(GET INTER_FONT PARENT_PATH font_folder)
splinecast_embed(splinecast_compose font_files ${font_folder} ${INTER_FONT})
