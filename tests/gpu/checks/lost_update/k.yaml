source: k.cuh
kernel: descend
sizes: {n: [2**16]}
parameters: {block: [128, 256]}
launch: {block: block, grid: "ceil_div(n, block)"}
arguments:
  - {name: weights, type: float32, count: n, role: inout, fill: {uniform: [1, 2]}}
  - {name: gradient, type: float32, count: n, role: input, fill: normal}
  - {name: rate, type: float32, value: 1e-12}
  - {name: n, type: int32, value: n}
