autotune_library(emit autotune_compile autotune_store)

# The fixed parts of the generated code.
autotune_embed(autotune_emit runtime_selection runtime/selection.hpp)
foreach(name buffer devices kernel_address launch loop planner program scratch shape symbols)
  autotune_embed(autotune_emit runtime_${name} runtime/${name}.cuh)
endforeach()
autotune_embed(autotune_emit runtime_embed_program runtime/embed_program.sh)

# The report's page.
autotune_embed(autotune_emit page_html page/report.html)
autotune_embed(autotune_emit page_style page/report.css)
foreach(name drawing panels controls)
  autotune_embed(autotune_emit page_${name} page/${name}.js)
endforeach()
