# What `cmake --install` and CPack ship. Every path is relative to the prefix, so an installed tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(SPLINECAST_PYTHON_DIR lib/python3/dist-packages CACHE STRING "Where the Python package goes, under the prefix")
set(packaging ${PROJECT_SOURCE_DIR}/packaging)
set(generated ${PROJECT_BINARY_DIR}/packaging)
file(MAKE_DIRECTORY ${generated})

install(TARGETS splinecast)
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN __pycache__ EXCLUDE)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(FILES third_party/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME third-party.md)
foreach(package fonts-inter libimgui-dev libglm-dev nlohmann-json3-dev libfast-float-dev
        opencl-clhpp-headers python3-glad)
  file(REAL_PATH /usr/share/doc/${package}/copyright notice)
  install(FILES ${notice} DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences RENAME ${package} OPTIONAL)
endforeach()

# The library, for CMake and for pkg-config.
set_target_properties(splinecast_api PROPERTIES EXPORT_NAME splinecast)
install(TARGETS splinecast_api EXPORT splinecast INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY src/api/include/ TYPE INCLUDE)
install(EXPORT splinecast NAMESPACE splinecast:: FILE splinecastConfig.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/splinecast)
write_basic_package_version_file(${generated}/splinecastConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${generated}/splinecastConfigVersion.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/splinecast)
file(RELATIVE_PATH includes_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${packaging}/splinecast.pc.in ${generated}/splinecast.pc @ONLY)
install(FILES ${generated}/splinecast.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(DIRECTORY python/splinecast DESTINATION ${SPLINECAST_PYTHON_DIR} PATTERN __pycache__ EXCLUDE)

if(WIN32)
  install(FILES ${packaging}/windows/add-to-desktop.cmd TYPE BIN)
  install(DIRECTORY ${CMAKE_FIND_ROOT_PATH}/licences DESTINATION ${CMAKE_INSTALL_DOCDIR})
  add_custom_target(shipped ALL DEPENDS splinecast splinecast_api)
else()
  include(${CMAKE_CURRENT_LIST_DIR}/InstallLinux.cmake)
endif()
