find_package(glfw3 REQUIRED)
pkg_check_modules(IMGUI REQUIRED IMPORTED_TARGET imgui)
find_path(IMGUI_BACKENDS imgui_impl_opengl3.h HINTS ${IMGUI_INCLUDE_DIRS} PATH_SUFFIXES backends REQUIRED)
cmake_path(GET INTER_FONT PARENT_PATH font_folder)
find_file(INTER_STRONG_FONT NAMES Inter-SemiBold.otf Inter-SemiBold.ttf HINTS ${font_folder} REQUIRED
          NO_CMAKE_FIND_ROOT_PATH)

splinecast_layer(ui PUBLIC splinecast_analysis splinecast_figure splinecast_lab
                 PRIVATE splinecast_glad PkgConfig::IMGUI glfw ${CMAKE_DL_LIBS})
target_include_directories(splinecast_ui SYSTEM PRIVATE ${IMGUI_BACKENDS})
target_compile_definitions(splinecast_ui PRIVATE GLFW_INCLUDE_NONE)
splinecast_embed(splinecast_ui strong_font_files ${font_folder} ${INTER_STRONG_FONT})

# Dozens of small files include the same large headers.
if(NOT CMAKE_UNITY_BUILD)
  set_target_properties(splinecast_ui PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 9)
endif()
