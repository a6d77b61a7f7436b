autotune_library(codegen autotune_compile autotune_records)

# The fixed parts of the generated code.
autotune_embed(autotune_codegen runtime_selection runtime/selection.hpp)
foreach(name buffer devices kernel_address launch loop planner program scratch shape symbols)
  autotune_embed(autotune_codegen runtime_${name} runtime/${name}.cuh)
endforeach()
autotune_embed(autotune_codegen runtime_embed_program runtime/embed_program.sh)
