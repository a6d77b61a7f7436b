# autotune within another project. Its programs are tools for the build machine, so they get build folders of
# their own: the parent's flags do not reach them, and their settings, tests and install rules do not reach it.
# autotune-emit is built at once, since the records decide which sources a target has. The tuner is built for `retune`.
include(${CMAKE_CURRENT_LIST_DIR}/Attach.cmake)

set(configure ${CMAKE_COMMAND} -S ${CMAKE_CURRENT_SOURCE_DIR} --log-level=WARNING --no-warn-unused-cli)
string(REPLACE " Multi-Config" "" generator "${CMAKE_GENERATOR}")
list(APPEND configure -G ${generator} -DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM})

# The settings that locate the compiler and the libraries. They are passed in a file, because they may be lists.
set(inherited CMAKE_CXX_COMPILER_LAUNCHER CUDAToolkit_ROOT)
if(NOT CMAKE_CROSSCOMPILING)
  list(APPEND inherited CMAKE_CXX_COMPILER CMAKE_PREFIX_PATH)
endif()
if(NOT CUDAToolkit_ROOT)
  set(CUDAToolkit_ROOT "${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT}")
endif()
set(settings "")
foreach(name IN LISTS inherited)
  if(${name})
    string(APPEND settings "set(${name} [==[${${name}}]==] CACHE STRING \"\" FORCE)\n")
  endif()
endforeach()
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/inherited.cmake "${settings}")
list(APPEND configure -C ${CMAKE_CURRENT_BINARY_DIR}/inherited.cmake)

set(build ${CMAKE_COMMAND} --build)
set(parallel "")
if(NOT DEFINED ENV{CMAKE_BUILD_PARALLEL_LEVEL})
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  set(parallel --parallel ${cores})
endif()

function(_autotune_run)
  execute_process(COMMAND ${ARGV} RESULT_VARIABLE status OUTPUT_VARIABLE log ERROR_VARIABLE log)
  if(NOT status EQUAL 0)
    message(NOTICE "${log}")
    message(FATAL_ERROR "autotune did not build; its docs/building.md lists what it needs")
  endif()
endfunction()

set(emit_folder ${CMAKE_CURRENT_BINARY_DIR}/emit)
if(NOT EXISTS ${emit_folder}/autotune-emit)
  message(STATUS "Building autotune's header generator, once")
endif()
# Unoptimised: it runs for milliseconds.
_autotune_run(${configure} -B ${emit_folder} -DCMAKE_BUILD_TYPE=None ${AUTOTUNE_CMAKE_ARGS})
_autotune_run(${build} ${emit_folder} ${parallel} --target autotune-emit)

set(tuner_folder ${CMAKE_CURRENT_BINARY_DIR}/tuner)
add_custom_target(autotune_tuner USES_TERMINAL VERBATIM
  COMMAND ${configure} -B ${tuner_folder} -DCMAKE_BUILD_TYPE=Release ${AUTOTUNE_CMAKE_ARGS}
  COMMAND ${build} ${tuner_folder} ${parallel} --target autotune)
_autotune_import(${tuner_folder}/autotune ${emit_folder}/autotune-emit)
add_dependencies(autotune::autotune autotune_tuner)
