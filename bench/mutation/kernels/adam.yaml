source: adam.cuh
kernel: adam<block_size, items>
sizes: {n: [2**18]}
parameters: {block_size: [256], items: [4]}
launch: {block: block_size, grid: "ceil_div(n, block_size * items)"}
arguments:
  - {name: weights, type: float32, count: n, role: inout, fill: normal}
  - {name: means, type: float32, count: n, role: inout, fill: {uniform: [-1, 1]}}
  - {name: squares, type: float32, count: n, role: inout, fill: uniform}
  - {name: gradients, type: float32, count: n, role: input, fill: normal}
  - {name: rate, type: float32, value: 1e-3}
  - {name: beta1, type: float32, value: 0.9}
  - {name: beta2, type: float32, value: 0.999}
  - {name: epsilon, type: float32, value: 1e-8}
  - {name: decay, type: float32, value: 0.01}
  - {name: n, type: int64, value: n}
verify:
  reference: {source: references.cuh, kernel: adam_reference, launch: {block: 256, grid: "ceil_div(n, 256)"}}
