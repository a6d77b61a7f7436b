autotune_library(emit autotune_space autotune_store)

# The fixed parts of the generated code.
autotune_embed(autotune_emit runtime_selection runtime/selection.hpp)
foreach(name buffer devices kernel_address launch loop macro_prelude planner shape symbols)
  autotune_embed(autotune_emit runtime_${name} runtime/${name}.cuh)
endforeach()

# The report's page.
autotune_embed(autotune_emit page_html page/report.html)
autotune_embed(autotune_emit page_style page/report.css)
foreach(name drawing panels controls)
  autotune_embed(autotune_emit page_${name} page/${name}.js)
endforeach()
