source: k.cuh
kernel: average
sizes: {n: [16, 2**26]}
parameters: {block: [256, 512]}
launch: {block: block, grid: 256}
arguments:
  - {name: readings, type: float32, count: n, role: input, fill: uniform}
  - {name: mean, type: float32, count: 1, role: inout, fill: 0}
  - {name: n, type: int64, value: n}
verify: {rtol: 1e-3}
