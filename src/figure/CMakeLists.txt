pkg_check_modules(TEXT REQUIRED IMPORTED_TARGET stb fribidi)
include(${PROJECT_SOURCE_DIR}/third_party/Inter.cmake)

splinecast_layer(figure PUBLIC splinecast_document splinecast_render PRIVATE PkgConfig::TEXT)
cmake_path(GET INTER_FONT PARENT_PATH font_folder)
splinecast_embed(splinecast_figure font_files ${font_folder} ${INTER_FONT})
