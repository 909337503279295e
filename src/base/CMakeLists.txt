splinecast_layer(base PUBLIC fmt::fmt)
target_include_directories(splinecast_base SYSTEM PUBLIC ${GLM_HEADERS} ${JSON_HEADERS})
target_include_directories(splinecast_base PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/kernels)
target_compile_definitions(splinecast_base PUBLIC SPLINECAST_VERSION="${PROJECT_VERSION}")
