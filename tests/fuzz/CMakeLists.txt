# Of the lab and the API, only their parsers are built, which spares the renderer.
add_executable(fuzz fuzz.cpp ${PROJECT_SOURCE_DIR}/src/lab/results.cpp ${PROJECT_SOURCE_DIR}/src/api/option_text.cpp)
set_target_properties(fuzz PROPERTIES UNITY_BUILD OFF)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
target_link_libraries(fuzz PRIVATE splinecast_gpu splinecast_document splinecast_warnings)
