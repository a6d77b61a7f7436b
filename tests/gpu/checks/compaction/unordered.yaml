source: k.cuh
kernel: keep<block>
sizes: {n: [2**20]}
parameters: {block: [128, 256]}
launch: {block: block, grid: "ceil_div(n, block)"}
arguments:
  - {name: x, type: float32, count: n, role: input, fill: uniform}
  - {name: y, type: float32, count: n, role: output, compare: unordered}
  - {name: count, type: int32, count: 1, role: inout, fill: 0}
  - {name: n, type: int32, value: n}
