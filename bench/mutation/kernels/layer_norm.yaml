source: layer_norm.cuh
kernel: layer_norm<block_size>
sizes: {rows: [256], columns: [1024]}
parameters: {block_size: [128]}
launch: {block: block_size, grid: rows}
arguments:
  - {name: x, type: float32, count: rows * columns, role: input, fill: normal}
  - {name: gamma, type: float32, count: columns, role: input, fill: {uniform: [0.5, 1.5]}}
  - {name: beta, type: float32, count: columns, role: input, fill: {uniform: [-1, 1]}}
  - {name: y, type: float32, count: rows * columns, role: output}
  - {name: epsilon, type: float32, value: 1e-5}
  - {name: columns, type: int32, value: columns}
verify:
  reference: {source: references.cuh, kernel: layer_norm_reference, launch: {block: 32, grid: rows}}
