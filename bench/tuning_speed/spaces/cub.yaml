# A kernel that includes CUB. Every parameter is a macro, so every variant is a program of its own.
name: scan_rows
source: cub.cuh
kernel: scan_rows
defines: [block_size_x, THREAD_ITEMS, TILE_LOAD, TILE_SCAN, TILE_STORE]

sizes:
  rows: [512]
  columns: [8192]

parameters:
  block_size_x: [64, 128, 256, 512]
  THREAD_ITEMS: [2, 4, 8, 16]
  TILE_LOAD: [BLOCK_LOAD_DIRECT, BLOCK_LOAD_TRANSPOSE, BLOCK_LOAD_WARP_TRANSPOSE]
  TILE_SCAN: [BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS]
  TILE_STORE: [BLOCK_STORE_DIRECT, BLOCK_STORE_TRANSPOSE, BLOCK_STORE_WARP_TRANSPOSE]

launch:
  block: block_size_x
  grid: rows

arguments:
  - {name: in, type: uint32, count: rows * columns, role: input, fill: {uniform: [0, 1000]}}
  - {name: out, type: uint32, count: rows * columns, role: output}
  - {name: columns, type: int32, value: columns}

verify:
  reference:
    source: references.cuh
    kernel: scan_rows_reference
    launch: {block: 1, grid: rows}
