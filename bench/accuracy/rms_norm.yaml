# An RMS norm that reads 10 MiB and writes as much.
source: rms_norm.cuh
kernel: rms_norm<threads_per_row, vector_width, held>

sizes:
  rows: [640]
  columns: [4096]
requires:
  - columns % 4 == 0
  - rows <= 2048 and columns <= 8192  # spares each run the checks at large sizes

parameters:
  threads_per_row: [64, 128, 256, 512, 1024]
  rows_per_block: [1, 2, 4]
  vector_width: [1, 2, 4]
  held: [1, 2, 4, 8]
constraints:
  - threads_per_row * rows_per_block <= 1024
default: {threads_per_row: 256, rows_per_block: 1, vector_width: 1, held: 1}

launch:
  block: {x: threads_per_row, y: rows_per_block}
  grid: ceil_div(rows, rows_per_block)

arguments:
  - {name: x, type: float32, count: rows * columns, role: input, fill: {uniform: [-1, 1]}, align: 16}
  - {name: weight, type: float32, count: columns, role: input, fill: {uniform: [0.5, 1.5]}, align: 16}
  - {name: y, type: float32, count: rows * columns, role: output, align: 16}
  - {name: rows, type: int64, value: rows}
  - {name: columns, type: int64, value: columns}
  - {name: epsilon, type: float32, value: 0.001}

verify:
  reference:
    source: rms_norm_reference.cuh
    kernel: rms_norm_reference<float>
    launch: {block: 32, grid: rows}
