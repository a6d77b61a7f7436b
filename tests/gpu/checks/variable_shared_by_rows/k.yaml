source: k.cuh
kernel: increment<layout>
sizes: {n: [2**16]}
parameters: {layout: [0, 1]}
launch: {block: 256, grid: "ceil_div(n, 256)"}
arguments:
  - {name: x, type: float32, count: n, role: input, fill: uniform}
  - {name: y, type: float32, count: n, role: output}
  - {name: n, type: int32, value: n}
