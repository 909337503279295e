find_package(BZip2 REQUIRED)
find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)

splinecast_layer(io PUBLIC splinecast_field PRIVATE BZip2::BZip2 PNG::PNG ZLIB::ZLIB)
