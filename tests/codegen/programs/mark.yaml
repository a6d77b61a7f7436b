name: mark
source: mark.cuh
kernel: mark
defines: [BLOCK]
sizes: {n: [1024, 2**20]}
parameters: {BLOCK: [32, 256]}
default: {BLOCK: 256}
launch: {block: BLOCK, grid: "ceil_div(n, BLOCK)"}
arguments:
  - {name: out, type: int32, count: n, role: output}
  - {name: n, type: int32, value: n}
