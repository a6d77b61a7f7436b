source: stencil.cuh
kernel: stencil<block_size, 3>
sizes: {n: [2**18]}
parameters: {block_size: [128]}
launch: {block: block_size, grid: "ceil_div(n, block_size)"}
arguments:
  - {name: in, type: float32, count: n, role: input, fill: {uniform: [-1, 1]}}
  - {name: weights, type: float32, count: 7, role: input, fill: {uniform: [-1, 1]}}
  - {name: out, type: float32, count: n, role: output}
  - {name: n, type: int64, value: n}
verify:
  reference: {source: references.cuh, kernel: stencil_reference<3>, launch: {block: 256, grid: "ceil_div(n, 256)"}}
