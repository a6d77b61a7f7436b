# What `cmake --install` and CPack ship. The layout is fixed, since the programs find each other through it.

autotune_program(autotune-emit tuner/codegen/main.cpp)
target_link_libraries(autotune-emit PRIVATE autotune_codegen)
add_dependencies(autotune-emit autotune-compiler)

add_executable(man_page cmake/man_page.cpp)
autotune_configure(man_page)
target_compile_options(man_page PRIVATE -O0)
target_link_libraries(man_page PRIVATE autotune_cli)
add_custom_command(OUTPUT autotune.1 DEPENDS man_page docs/autotune.1.in VERBATIM
  COMMAND man_page ${PROJECT_SOURCE_DIR}/docs/autotune.1.in ${PROJECT_BINARY_DIR}/autotune.1)
add_custom_target(manual ALL DEPENDS ${PROJECT_BINARY_DIR}/autotune.1)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(autotune-config-version.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)

install(TARGETS autotune DESTINATION bin)
install(TARGETS autotune-compiler autotune-worker autotune-emit DESTINATION libexec/autotune)
install(FILES cmake/autotune-config.cmake cmake/Attach.cmake ${PROJECT_BINARY_DIR}/autotune-config-version.cmake
  DESTINATION lib/cmake/autotune)
install(DIRECTORY templates spaces schema/ DESTINATION share/autotune)
install(DIRECTORY examples/smooth DESTINATION share/autotune/examples)
install(DIRECTORY docs/ DESTINATION share/doc/autotune PATTERN *.in EXCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/autotune.1 DESTINATION share/man/man1)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_FILE_NAME autotune-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The autotune developers")
set(CPACK_PACKAGE_DESCRIPTION
  "It checks and times a kernel's variants on the GPU, and writes the winners as a C++ header.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# No dependency, since toolkits often come from outside the package manager.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS cuda-toolkit-${CUDAToolkit_VERSION_MAJOR})
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
