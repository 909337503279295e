# The manual page and the completion, which the program makes from its own options, and what a desktop needs.
add_custom_command(
  OUTPUT ${generated}/splinecast.1 ${generated}/splinecast.bash
  COMMAND splinecast --manual-page > ${generated}/splinecast.1
  COMMAND splinecast --bash-completion > ${generated}/splinecast.bash
  DEPENDS splinecast)
add_custom_target(shipped ALL DEPENDS ${generated}/splinecast.1 ${generated}/splinecast.bash splinecast_api)
install(FILES ${generated}/splinecast.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${generated}/splinecast.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME splinecast)
install(FILES ${packaging}/splinecast.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES ${packaging}/splinecast.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
install(FILES assets/splinecast.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)

# The Python package finds the library and the program beside itself.
cmake_path(ABSOLUTE_PATH SPLINECAST_PYTHON_DIR BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE python_folder)
foreach(file ${CMAKE_INSTALL_FULL_LIBDIR}/libsplinecast.so ${CMAKE_INSTALL_FULL_BINDIR}/splinecast)
  cmake_path(GET file FILENAME name)
  file(RELATIVE_PATH target ${python_folder}/splinecast ${file})
  file(CREATE_LINK ${target} ${generated}/${name} SYMBOLIC)
  install(FILES ${generated}/${name} DESTINATION ${SPLINECAST_PYTHON_DIR}/splinecast)
endforeach()

# dpkg-shlibdeps finds the libraries that are linked. Those that are opened at run time are named here.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Splinecast project")
set(CPACK_PACKAGE_DESCRIPTION "Splinecast shows CT, MRI, cryo-EM and DFT volumes, samples their values and\n\
gradients, and traces particles through them. This package holds the program,\nthe C library and the Python package.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl1, libgl1")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "ca-certificates, libgl1-mesa-dri, pocl-opencl-icd | opencl-icd, libvulkan1, python3-numpy")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ffmpeg, fontconfig, zenity | kdialog, hdf5-filter-plugin")
file(CONFIGURE OUTPUT ${generated}/triggers CONTENT "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${generated}/triggers)
include(CPack)
