# Softmax with results over nine decades, so that many of them are subnormal or zero in float16.
source: softmax.cuh
kernel: softmax<T, online, fast>
instances:
  f32_plain: {T: float, online: 0, fast: 0}
  f32_online_fast: {T: float, online: 1, fast: 1}
  f16_plain_fast: {T: __half, online: 0, fast: 1}
  bf16_online: {T: __nv_bfloat16, online: 1, fast: 0}
sizes: {rows: [256], cols: [1024]}
parameters: {block: [128]}
launch: {block: block, grid: "ceil_div(rows * 32, block)"}
arguments:
  - {name: x, type: T, count: rows * cols, role: input, fill: {uniform: [-10, 10]}}
  - {name: y, type: T, count: rows * cols, role: output}
  - {name: rows, type: int64, value: rows}
  - {name: cols, type: int64, value: cols}
verify:
  reference: {kernel: softmax_reference<T>}
