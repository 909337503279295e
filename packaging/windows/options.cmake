# What a build against the static libraries of build-libraries needs. They do not say what they use in turn.
enable_language(RC)
include_directories(SYSTEM ${CMAKE_FIND_ROOT_PATH}/include)
add_compile_definitions(CURL_STATICLIB LZMA_API_STATIC OPJ_STATIC FRIBIDI_LIB_STATIC _USE_MATH_DEFINES)
string(PREPEND CMAKE_CXX_STANDARD_LIBRARIES "-L${CMAKE_FIND_ROOT_PATH}/lib -lijg8 -lijg12 -lijg16 -ldcmtkcharls -ljpeg "
       "-lsnappy -llzma -lzstd -llz4 -lz "
       "-lws2_32 -lcrypt32 -lbcrypt -liphlpapi -lnetapi32 -lshlwapi -limm32 -ldelayimp ")

# The zip has the program at its top.
set(CMAKE_INSTALL_BINDIR . CACHE PATH "")
set(CMAKE_INSTALL_DOCDIR doc CACHE PATH "")
set(SPLINECAST_PYTHON_DIR python CACHE STRING "")

# DCMTK includes windows.h, which would bring in the old sockets before curl asks for the new ones.
set_property(DIRECTORY APPEND PROPERTY COMPILE_DEFINITIONS $<$<STREQUAL:$<TARGET_PROPERTY:NAME>,splinecast_io>:WIN32_LEAN_AND_MEAN>)
