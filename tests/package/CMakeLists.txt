add_test(NAME Package.Packs COMMAND ${CMAKE_CPACK_COMMAND} -B tests/packages WORKING_DIRECTORY ${PROJECT_BINARY_DIR})
add_test(NAME Package.Clean COMMAND ${CMAKE_COMMAND} -E rm -rf ${PROJECT_BINARY_DIR}/tests/packages)
set_tests_properties(Package.Packs PROPERTIES FIXTURES_SETUP packages)
set_tests_properties(Package.Clean PROPERTIES FIXTURES_CLEANUP packages)

foreach(name contents find_package fetch_content)
  add_test(NAME Package.${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.sh ${PROJECT_BINARY_DIR})
  set_tests_properties(Package.${name} PROPERTIES ENVIRONMENT CUDACXX=${CUDAToolkit_NVCC_EXECUTABLE} TIMEOUT 600)
endforeach()
set_tests_properties(Package.contents Package.find_package PROPERTIES FIXTURES_REQUIRED packages)
# The longest test starts first.
set_tests_properties(Package.fetch_content PROPERTIES COST 100)

# Debian's modules serve only its own Python, which may not be the first on the PATH.
execute_process(COMMAND python3 -c "import jsonschema, yaml" RESULT_VARIABLE lacks_modules ERROR_QUIET)
add_test(NAME Package.schema COMMAND $<IF:$<BOOL:${lacks_modules}>,/usr/bin/python3,python3>
  ${CMAKE_CURRENT_SOURCE_DIR}/schema_test.py $<TARGET_FILE:autotune>)
