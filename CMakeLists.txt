cmake_minimum_required(VERSION 3.22)

# Under FetchContent or add_subdirectory. It comes before project(), which would touch the parent's settings.
if(NOT CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  include(cmake/Subproject.cmake)
  return()
endif()

project(autotune VERSION 0.1.0 DESCRIPTION "A code-generating CUDA kernel autotuner" LANGUAGES CXX)

option(AUTOTUNE_TESTS "Build the tests" OFF)
option(AUTOTUNE_WERROR "Treat compiler warnings as errors" OFF)
option(AUTOTUNE_STATIC "Link libraries statically, so that the programs run on other machines" ON)
option(AUTOTUNE_UNITY "Compile each folder as one file: faster from scratch, slower after an edit" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)
add_subdirectory(tuner)
include(cmake/Package.cmake)

if(AUTOTUNE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
