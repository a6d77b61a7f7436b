autotune_library(codegen autotune_compile autotune_records)

# The fixed parts of the generated code.
file(GLOB runtime_files CONFIGURE_DEPENDS runtime/*)
foreach(file ${runtime_files} ../trial/cost_rules.hpp ../trial/launch_rules.hpp)
  cmake_path(GET file STEM name)
  autotune_embed(autotune_codegen runtime_${name} ${file})
endforeach()
