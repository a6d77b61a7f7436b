# Dot products of zero-mean rows whose scales span six decades.
source: dot.cuh
kernel: dot<T, lanes, fused>
instances:
  f32_fused: {T: float, lanes: 1, fused: 1}
  f32_unfused_by_warp: {T: float, lanes: 32, fused: 0}
  f64_unfused_by_warp: {T: double, lanes: 32, fused: 0}
  bf16_fused_by_warp: {T: __nv_bfloat16, lanes: 32, fused: 1}
sizes: {rows: [1024], cols: [512]}
parameters: {block: [128]}
launch: {block: block, grid: "ceil_div(rows * lanes, block)"}
arguments:
  - {name: a, type: T, count: rows * cols, role: input, fill: normal}
  - {name: x, type: T, count: cols, role: input, fill: normal}
  - {name: y, type: T, count: rows, role: output}
  - {name: rows, type: int64, value: rows}
  - {name: cols, type: int64, value: cols}
setup:
  - {kernel: spread_rows<T>, launch: {block: 256, grid: "ceil_div(rows * cols, 256)"}, arguments: [a, rows, cols]}
verify:
  reference: {kernel: dot_reference<T>}
