find_package(ZLIB REQUIRED)
splinecast_layer(document PUBLIC splinecast_scene splinecast_io PRIVATE ZLIB::ZLIB)
