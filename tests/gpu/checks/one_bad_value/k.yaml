source: k.cuh
kernel: twice<items>
sizes: {n: [2**16]}
parameters: {block: [64, 128, 256, 512], items: [1, 2, 4]}
launch: {block: block, grid: "ceil_div(n, block * items)"}
arguments:
  - {name: x, type: float32, count: n, role: input, fill: uniform}
  - {name: y, type: float32, count: n, role: output}
  - {name: n, type: int32, value: n}
