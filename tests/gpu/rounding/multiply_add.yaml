# a * b + c, whose two terms almost cancel in some elements.
source: multiply_add.cuh
kernel: multiply_add<T, fused>
instances:
  f32_fused: {T: float, fused: 1}
  f32_unfused: {T: float, fused: 0}
  f16_unfused: {T: __half, fused: 0}
  bf16_unfused: {T: __nv_bfloat16, fused: 0}
sizes: {n: [2**18]}
parameters: {block: [256]}
launch: {block: block, grid: "ceil_div(n, block)"}
arguments:
  - {name: a, type: T, count: n, role: input, fill: normal}
  - {name: b, type: T, count: n, role: input, fill: normal}
  - {name: c, type: T, count: n, role: input, fill: normal}
  - {name: y, type: T, count: n, role: output}
  - {name: n, type: int64, value: n}
verify:
  reference: {kernel: multiply_add_reference<T>}
