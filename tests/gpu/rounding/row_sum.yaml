# Sums of zero-mean rows, some of which cancel almost wholly.
source: row_sum.cuh
kernel: row_sum<T, order>
instances:
  f32_sequential: {T: float, order: Order::sequential, lanes: 1}
  f32_kahan: {T: float, order: Order::kahan, lanes: 1}
  f32_pairwise: {T: float, order: Order::pairwise, lanes: 1}
  f64_pairwise: {T: double, order: Order::pairwise, lanes: 1}
  f16_strided: {T: __half, order: Order::strided, lanes: 32}
  bf16_strided: {T: __nv_bfloat16, order: Order::strided, lanes: 32}
sizes: {rows: [1024], cols: [1024]}
parameters: {block: [128]}
launch: {block: block, grid: "ceil_div(rows * lanes, block)"}
arguments:
  - {name: x, type: T, count: rows * cols, role: input, fill: normal}
  - {name: y, type: T, count: rows, role: output}
  - {name: rows, type: int64, value: rows}
  - {name: cols, type: int64, value: cols}
verify:
  reference: {kernel: row_sum_reference<T>}
