splinecast_layer(base PUBLIC fmt::fmt glm::glm nlohmann_json::nlohmann_json)
target_include_directories(splinecast_base PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/kernels)
target_compile_definitions(splinecast_base PUBLIC SPLINECAST_VERSION="${PROJECT_VERSION}")
