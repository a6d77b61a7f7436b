# find_package(autotune): the program autotune::autotune and the function autotune_attach.
if(CMAKE_VERSION VERSION_LESS 3.22)
  set(autotune_FOUND FALSE)
  set(autotune_NOT_FOUND_MESSAGE "autotune needs CMake 3.22 or later")
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/Attach.cmake")
# The real path, since /lib may be a link to /usr/lib.
get_filename_component(_autotune_prefix "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(_autotune_prefix "${_autotune_prefix}/../../.." ABSOLUTE)
_autotune_import("${_autotune_prefix}/bin/autotune" "${_autotune_prefix}/libexec/autotune/autotune-emit")
unset(_autotune_prefix)
