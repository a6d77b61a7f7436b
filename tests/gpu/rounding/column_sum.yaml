# Atomics in half precision, against a reference that rounds only once.
source: column_sum.cuh
kernel: column_sum<T>
instances:
  f16: {T: __half}
  bf16: {T: __nv_bfloat16}
sizes: {rows: [256], cols: [1024]}
parameters: {block: [128]}
launch: {block: block, grid: ["ceil_div(cols, block)", 8]}
arguments:
  - {name: x, type: T, count: rows * cols, role: input, fill: normal}
  - {name: y, type: T, count: cols, role: inout, fill: 0}
  - {name: rows, type: int64, value: rows}
  - {name: cols, type: int64, value: cols}
verify:
  reference: {kernel: column_sum_reference<T>, launch: {block: 128, grid: "ceil_div(cols, 128)"}}
