# A rugged space of the project's own. stencil-h100.t4.json.gz holds all of it, for search.py.
source: stencil.cuh
kernel: diffuse<columns, rows, layout, keeps_conductivity>

sizes:
  n: [4096]

parameters:
  threads_x: [8, 16, 24, 32, 48, 64, 96, 128]
  threads_y: [2, 4, 6, 8, 12, 16, 32]
  columns: [1, 2, 3, 4]
  rows: [1, 2, 3, 4, 6, 8, 12]
  layout: [stencil::blocked, stencil::striped]
  keeps_conductivity: [false, true]
  padding: [0, 1, 8]
constraints:
  - 32 <= threads_x * threads_y <= 1024
  - threads_x * columns >= 16 and threads_y * rows >= 16   # the halo takes 8 of each
  - 8 * (threads_x * columns + padding) * threads_y * rows <= 96 * 1024
default:
  {threads_x: 32, threads_y: 16, columns: 1, rows: 1, layout: stencil::striped, keeps_conductivity: false, padding: 0}

launch:
  block: {x: threads_x, y: threads_y}
  grid:
    x: ceil_div(n, threads_x * columns - 8)
    y: ceil_div(n, threads_y * rows - 8)
  shared_bytes: 8 * (threads_x * columns + padding) * threads_y * rows

arguments:
  - {name: heat, type: float32, count: n * n, role: input, fill: {uniform: [0, 1]}}
  - {name: conductivity, type: float32, count: n * n, role: input, fill: {uniform: [0, 1]}}
  - {name: out, type: float32, count: n * n, role: output}
  - {name: n, type: int32, value: n}
  - {name: padding, type: int32, value: padding}

verify:
  reference:
    kernel: diffuse_reference
    arguments: [heat, conductivity, out, n]
    launch:
      block: 256
      grid: ceil_div(n * n, 256)
  rtol: 1e-5
