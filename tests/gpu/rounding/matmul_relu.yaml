# Half of the results are exactly zero, and a sum near zero may round to either side of it.
source: matmul_relu.cuh
kernel: matmul_relu<T, accumulators>
instances:
  f32_one_sum: {T: float, accumulators: 1}
  f32_four_sums: {T: float, accumulators: 4}
  f64_four_sums: {T: double, accumulators: 4}
  f16_two_sums: {T: __half, accumulators: 2}
sizes: {m: [512], n: [512], k: [256]}
parameters: {block: [256]}
launch: {block: block, grid: "ceil_div(m, 16) * ceil_div(n, 16)"}
arguments:
  - {name: a, type: T, count: m * k, role: input, fill: normal}
  - {name: b, type: T, count: k * n, role: input, fill: normal}
  - {name: c, type: T, count: m * n, role: output}
  - {name: m, type: int64, value: m}
  - {name: n, type: int64, value: n}
  - {name: k, type: int64, value: k}
verify:
  reference: {kernel: matmul_relu_reference<T>}
