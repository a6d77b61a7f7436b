# The transpose of a row-major matrix of floats.
name: transpose
source: ../templates/transpose.cuh
kernel: transpose<float, block_size, tile_rows, tile_columns, padding, vector_width>

sizes:
  - {rows: 2048, columns: 2048}
  - {rows: 8192, columns: 8192}
  - {rows: 5001, columns: 7003}
  - {rows: 2**16, columns: 200}
  - {rows: 200, columns: 2**16}
  - {rows: 2**19, columns: 24}
  - {rows: 24, columns: 2**19}
  - {rows: 2**20, columns: 11}
  - {rows: 11, columns: 2**20}
  - {rows: 2**22, columns: 3}
  - {rows: 3, columns: 2**22}

parameters:
  block_size: [128, 256, 512, 1024]
  tile_rows: [4, 16, 32, 64, 128, 256, 512]
  tile_columns: [4, 16, 32, 64, 128, 256, 512]
  padding: [0, 1]                   # floats after each row of the tile, against bank conflicts
  vector_width: [1, 2, 4]           # floats per load and store
constraints:
  - rows % vector_width == 0 and columns % vector_width == 0
  - 1024 <= tile_rows * tile_columns <= 8192
  - vector_width * block_size <= tile_rows * tile_columns <= 32 * block_size
  # Thin tiles are for thin matrices, and long ones for long matrices.
  - min(rows, 16) <= tile_rows <= max(rows, 32)
  - min(columns, 16) <= tile_columns <= max(columns, 32)
default: {block_size: 256, tile_rows: 32, tile_columns: 32, padding: 1, vector_width: 1}

launch:
  block: block_size
  grid: ceil_div(rows, tile_rows) * ceil_div(columns, tile_columns)

arguments:
  - {name: in, type: float32, count: rows * columns, role: input, fill: uniform, align: 4 * vector_width}
  - {name: out, type: float32, count: rows * columns, role: output, align: 4 * vector_width}
  - {name: rows, type: int32, value: rows}
  - {name: columns, type: int32, value: columns}

verify:
  reference:
    source: ../templates/transpose_reference.cuh
    kernel: transpose_reference<float>
    launch: {block: 256, grid: "ceil_div(rows * columns, 256)"}
    arguments: [in, out, rows, columns]
  rtol: 0

measure:
  bytes: 8 * rows * columns
dispatch:
  tolerance: 0.3%                   # the good variants are all within the usual 2% of each other
