source: k.cuh
kernel: twice
sizes: {n: [2**14]}
parameters: {block: [128, 256]}
launch: {block: block, grid: "ceil_div(n, block)"}
arguments:
  - {name: x, type: float32, count: n, role: input, fill: uniform}
  - {name: y, type: float32, count: n, role: output}
  - {name: n, type: int64, value: n}
verify:
  reference: {kernel: twice_reference, launch: {block: 1, grid: 1}}
