autotune_library(report autotune_analysis)

autotune_embed(autotune_report page_html page/report.html)
autotune_embed(autotune_report page_style page/report.css)
foreach(name drawing panels controls)
  autotune_embed(autotune_report page_${name} page/${name}.js)
endforeach()
