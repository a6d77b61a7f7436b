# GELU. Far below zero 1 + tanh(u) cancels, and leaves an error that is large beside the tiny result.
source: gelu.cuh
kernel: gelu<T, by_sigmoid>
instances:
  f32_tanh: {T: float, by_sigmoid: 0}
  f32_sigmoid: {T: float, by_sigmoid: 1}
  f64_sigmoid: {T: double, by_sigmoid: 1}
  bf16_tanh: {T: __nv_bfloat16, by_sigmoid: 0}
sizes: {n: [2**18]}
parameters: {block: [256]}
launch: {block: block, grid: "ceil_div(n, block)"}
arguments:
  - {name: x, type: T, count: n, role: input, fill: normal}
  - {name: y, type: T, count: n, role: output}
  - {name: n, type: int64, value: n}
verify:
  reference: {kernel: gelu_reference<T>}
