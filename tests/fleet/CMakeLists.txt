# One test, so that one Slurm serves all its cases.
add_test(NAME Fleet.OnSlurm
  COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/slurm_test.sh ${PROJECT_BINARY_DIR}/tests/scripted/autotune)
add_test(NAME Fleet.NightlyExamplesPassTheirLinters
  COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/lint_examples.sh ${PROJECT_BINARY_DIR})
set_tests_properties(Fleet.OnSlurm Fleet.NightlyExamplesPassTheirLinters PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 400)
