# splinecast_embed(TARGET FUNCTION ROOT FILE...): defines `std::span<const EmbeddedFile> FUNCTION()` in TARGET, which
# lists each FILE under its path from ROOT. The assembler reads the files, so large ones cost no compile time.
function(splinecast_embed target function root)
  set(blobs "")
  set(entries "")
  set(index 0)
  set(enter ".pushsection .rodata")
  set(leave .popsection)
  if(WIN32)
    set(enter ".section .rdata")
    set(leave .text)
  endif()
  foreach(file ${ARGN})
    file(RELATIVE_PATH name ${root} ${file})
    set(symbol splinecast_${function}_${index})
    string(APPEND blobs
           "asm(R\"(${enter}\n${symbol}: .incbin \"${file}\"\n${symbol}_end:\n${leave})\");\n"
           "extern \"C\" const char ${symbol}[], ${symbol}_end[];\n")
    string(APPEND entries "      {\"${name}\", {${symbol}, ${symbol}_end}},\n")
    # Compiler caches do not see .incbin's input, so its hash goes into the source.
    file(SHA1 ${file} hash)
    string(APPEND blobs "static_assert(sizeof \"${hash}\" > 0);\n")
    math(EXPR index "${index} + 1")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include "base/embedded.h"
@blobs@
namespace splinecast {
std::span<const EmbeddedFile> @function@() {
  static const EmbeddedFile files[] = {
@entries@  };
  return files;
}
}
]])
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
