add_library(splinecast_warnings INTERFACE)
target_compile_options(splinecast_warnings INTERFACE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                       $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>
                       $<$<BOOL:${SPLINECAST_WERROR}>:-Werror>)

# splinecast_layer(NAME [PUBLIC ...] [PRIVATE ...]): the static library splinecast_NAME from this folder's sources.
# Those in a folder named after another system are left out.
function(splinecast_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 link "" "" "PUBLIC;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  set(others linux windows)
  string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
  list(REMOVE_ITEM others ${system})
  list(JOIN others | others)
  list(FILTER sources EXCLUDE REGEX "/platform/(${others})/[^/]*$")
  add_library(splinecast_${name} STATIC ${sources})
  target_link_libraries(splinecast_${name} PUBLIC ${link_PUBLIC} PRIVATE ${link_PRIVATE} splinecast_warnings)
endfunction()
