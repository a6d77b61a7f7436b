find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# Optimising the tests would take longer than running them.
add_compile_options(-O0)

add_library(test_support STATIC support/project.cpp support/shell.cpp)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC autotune_base GTest::gmock GTest::gtest_main rapidcheck)
autotune_configure(test_support)

add_library(nvrtc_shim MODULE support/nvrtc_shim.cpp)
set_target_properties(nvrtc_shim PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(nvrtc_shim PRIVATE CUDA::toolkit)
autotune_configure(nvrtc_shim)
add_dependencies(test_support nvrtc_shim)

# autotune_test(NAME LIBRARY...): the sources of tests/NAME as the program NAME_tests.
# Tests run in the project's root. RapidCheck's seed is fixed, so that a failure repeats.
function(autotune_test name)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/${name}/*_test.cpp)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE test_support ${ARGN})
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  autotune_configure(${name}_tests)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT 300)
endfunction()

include(GoogleTest)
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
