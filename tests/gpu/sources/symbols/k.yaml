source: main.cu
kernel: k
defines: [BLOCK]
parameters: {BLOCK: [64, 128]}
launch: {block: BLOCK, grid: 256 / BLOCK, shared_bytes: 100000}
arguments:
  - {name: y, type: float32, count: 256, role: output}
  - {name: weights, type: float32, count: 2, role: input, fill: uniform, symbol: "filter::weights"}
  - {name: bias, type: float32, value: 1, symbol: bias}
  - {name: launches, type: int32, count: 1, role: inout, fill: 0, symbol: launches}
