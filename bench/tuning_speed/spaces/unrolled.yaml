# A kernel whose parameters are macros, and that takes seconds to compile.
name: match
source: unrolled.cuh
kernel: match
defines: [block_size_x, block_size_y, tile_size_x, tile_size_y, row_padding]

sizes:
  n: [2048]

parameters:
  block_size_x: [16, 32, 48, 64]
  block_size_y: [4, 8, 12]
  tile_size_x: [1, 2, 3]
  tile_size_y: [1, 2]
  row_padding: [0, 1]

launch:
  block: {x: block_size_x, y: block_size_y}
  grid:
    x: ceil_div(n, block_size_x * tile_size_x)
    y: ceil_div(n, block_size_y * tile_size_y)

arguments:
  - {name: image, type: float32, count: (n + 14) ** 2, role: input, fill: {uniform: [0, 1]}}
  - {name: pattern, type: float32, count: 15 * 15, role: input, fill: {uniform: [0, 1]}}
  - {name: scores, type: float32, count: n * n, role: output}
  - {name: n, type: int32, value: n}

verify:
  reference:
    source: references.cuh
    kernel: match_reference
    launch:
      block: 256
      grid: ceil_div(n * n, 256)
  rtol: 1e-5
