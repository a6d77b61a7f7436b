# A kernel of some milliseconds.
name: multiply
source: sgemm.cuh
kernel: multiply<threads_x, threads_y, columns, rows, depth, padding>

sizes:
  n: [4096]
requires: n % 256 == 0

parameters:
  threads_x: [8, 16, 32]
  threads_y: [4, 8, 16, 32]
  columns: [2, 4, 8]
  rows: [2, 4, 8]
  depth: [8, 16, 32]
  padding: [0, 1, 4]
constraints:
  - 64 <= threads_x * threads_y <= 512
  - 4 * depth * (threads_x * columns + threads_y * rows + padding) <= 49152

launch:
  block: {x: threads_x, y: threads_y}
  grid:
    x: n // (threads_x * columns)
    y: n // (threads_y * rows)

arguments:
  - {name: a, type: float32, count: n * n, role: input, fill: {uniform: [0, 1]}}
  - {name: b, type: float32, count: n * n, role: input, fill: {uniform: [0, 1]}}
  - {name: c, type: float32, count: n * n, role: output}
  - {name: n, type: int32, value: n}

verify:
  reference:
    source: references.cuh
    kernel: multiply_reference
    launch:
      block: 256
      grid: ceil_div(n * n, 256)
  rtol: 1e-5
