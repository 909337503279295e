find_path(GEMMI_HEADERS gemmi/elem.hpp REQUIRED)

splinecast_layer(data PUBLIC splinecast_platform)
target_include_directories(splinecast_data SYSTEM PUBLIC ${GEMMI_HEADERS})
