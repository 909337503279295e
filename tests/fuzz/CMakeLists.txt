# Of the lab, only the reader of saved runs is wanted. The linker drops the rest of its file, and with it the GPU.
add_executable(fuzz fuzz.cpp ${PROJECT_SOURCE_DIR}/src/lab/results.cpp)
set_target_properties(fuzz PROPERTIES UNITY_BUILD OFF)
target_compile_options(fuzz PRIVATE -ffunction-sections)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer -Wl,--gc-sections)
target_link_libraries(fuzz PRIVATE splinecast_scene splinecast_warnings)
