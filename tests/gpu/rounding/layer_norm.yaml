# Layer norm by three ways to the variance. That of one pass cancels in a short row of nearly equal values.
source: layer_norm.cuh
kernel: layer_norm<T, method>
instances:
  f32_one_pass: {T: float, method: Method::one_pass}
  f32_two_pass: {T: float, method: Method::two_pass}
  f32_welford: {T: float, method: Method::welford}
  f16_one_pass: {T: __half, method: Method::one_pass}
  bf16_welford: {T: __nv_bfloat16, method: Method::welford}
sizes: {rows: [512], cols: [768]}
parameters: {block: [128]}
launch: {block: block, grid: "ceil_div(rows * 32, block)"}
arguments:
  - {name: x, type: T, count: rows * cols, role: input, fill: normal}
  - {name: gamma, type: T, count: cols, role: input, fill: normal}
  - {name: beta, type: T, count: cols, role: input, fill: normal}
  - {name: y, type: T, count: rows * cols, role: output}
  - {name: rows, type: int64, value: rows}
  - {name: cols, type: int64, value: cols}
verify:
  reference: {kernel: layer_norm_reference<T>}
