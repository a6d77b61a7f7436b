source: k.cuh
sizes: {n: [2**20]}
parameters: {block: [128, 256]}
arguments:
  - {name: x, type: float32, count: n, role: input, fill: uniform}
  - {name: y, type: float32, count: n, role: output}
  - {name: n, type: int32, value: n}
steps:
  - {kernel: find_peak, launch: &l {block: block, grid: "ceil_div(n, block)"}, arguments: [x, n]}
  - {kernel: divide, launch: *l, arguments: [x, y, n]}
