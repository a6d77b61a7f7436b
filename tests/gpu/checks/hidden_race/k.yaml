source: k.cuh
kernel: reverse<barrier>
parameters: {barrier: [true, false]}
launch: {block: 64, grid: 2}
arguments:
  - {name: x, type: float32, count: 128, role: input, fill: uniform}
  - {name: y, type: float32, count: 128, role: output}
