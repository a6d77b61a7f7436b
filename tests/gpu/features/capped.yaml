source: capped.cu
kernel: capped
parameters: {blocks: [16, 8, 0]}
launch: {block: 128, grid: 1, min_blocks_per_sm: blocks}
arguments:
  - {name: x, type: int, count: 96, role: input, fill: 1}
  - {name: y, type: int, count: 1, role: output}
  - {name: scale, symbol: scale, type: int, value: 3}
