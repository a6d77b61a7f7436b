source: k.cuh
kernel: twice
sizes: {n: [2**16]}
parameters: {block: [128, 256]}
launch: {block: block, grid: "ceil_div(n, block)"}
arguments:
  - {name: x, type: float32, count: n, role: input, fill: i % 7}
  - {name: y, type: float32, count: n, role: output}
  - {name: n, type: int32, value: n}
