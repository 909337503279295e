find_package(BZip2 REQUIRED)
find_package(CURL 7.84 REQUIRED)
find_package(LibLZMA REQUIRED)
find_package(PNG REQUIRED)
find_package(pugixml REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(BLOSC REQUIRED IMPORTED_TARGET GLOBAL blosc)
pkg_check_modules(HDF5 REQUIRED IMPORTED_TARGET GLOBAL hdf5>=1.10.3)
pkg_check_modules(ISAL REQUIRED IMPORTED_TARGET GLOBAL libisal)
pkg_check_modules(LZ4 REQUIRED IMPORTED_TARGET GLOBAL liblz4)
pkg_check_modules(OPENJPEG REQUIRED IMPORTED_TARGET GLOBAL libopenjp2)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET GLOBAL libzstd)

# DCMTK's own package would link all of its thirty libraries, and demands its programs.
find_path(DCMTK_HEADERS dcmtk/dcmdata/dcfilefo.h REQUIRED)
foreach(part dcmjpeg dcmjpls dcmdata oflog ofstd)
  find_library(DCMTK_${part} ${part} REQUIRED)
  list(APPEND dcmtk_libraries ${DCMTK_${part}})
endforeach()

splinecast_layer(io PUBLIC splinecast_data
                 PRIVATE BZip2::BZip2 LibLZMA::LibLZMA PkgConfig::ISAL PkgConfig::LZ4 PkgConfig::OPENJPEG PNG::PNG
                         pugixml TIFF::TIFF ZLIB::ZLIB ${dcmtk_libraries} CURL::libcurl PkgConfig::BLOSC PkgConfig::HDF5 PkgConfig::ZSTD)
target_include_directories(splinecast_io SYSTEM PRIVATE ${DCMTK_HEADERS})
