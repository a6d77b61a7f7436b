# Over 10,000 variants of 300 programs, so that all can be measured. The kernel is bound by arithmetic and takes
# over 100 us, so neither the state of L2 nor a tuner's way of timing should change which variants are good.
name: nearest
source: search.cuh
kernel: nearest<per_thread, tile, unroll, is_packed>

sizes:
  query_count: [40000]
  point_count: [12000]

parameters:
  block_size_x: [8, 16, 32, 48, 64, 96, 128, 256]
  block_size_y: [1, 2, 3, 4, 6, 8, 16, 32]
  per_thread: [1, 2, 3, 4, 6, 8]
  tile: [128, 256, 512, 1024, 2048]
  unroll: [1, 2, 4, 8, 16]
  is_packed: [0, 1]
constraints:
  - 32 <= block_size_x * block_size_y <= 512

launch:
  block: {x: block_size_x, y: block_size_y}
  grid: ceil_div(query_count, block_size_x * per_thread)

arguments:
  - {name: queries, type: float32, count: 3 * query_count, role: input, fill: {uniform: [0, 1]}}
  - {name: points, type: float32, count: 3 * point_count, role: input, fill: {uniform: [0, 1]}}
  - {name: distances, type: float32, count: query_count, role: output}
  - {name: query_count, type: int32, value: query_count}
  - {name: point_count, type: int32, value: point_count}

verify:
  reference:
    source: references.cuh
    kernel: nearest_reference
    launch:
      block: 128
      grid: ceil_div(query_count, 128)
  rtol: 1e-5
