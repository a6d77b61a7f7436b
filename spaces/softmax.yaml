# The softmax of each row of a matrix.
name: softmax
source: ../templates/softmax.cuh
kernel: softmax<T, team, block_size, vector_width, loads, cluster_size>
instances:
  float32: {T: float}
  bfloat16: {T: __nv_bfloat16}

sizes:
  - {rows: 131072, columns: 128}
  - {rows: 32768, columns: 512}
  - {rows: 16384, columns: 1024}
  - {rows: 16384, columns: 2048}
  - {rows: 8192, columns: 4096}
  - {rows: 4096, columns: 8192}
  - {rows: 2048, columns: 16384}
  - {rows: 1024, columns: 32768}
  - {rows: 512, columns: 65536}
  - {rows: 256, columns: 128256}

parameters:
  team: [rowwise::quarter_warp, rowwise::warp, rowwise::block]   # who takes a row
  block_size: [128, 256, 512]
  vector_width: [1, 4, 8]                 # elements per load
  loads: [2, 4, 8, 16]                    # vectors that a thread holds
  cluster_size: [1, 2, 4, 8, 16]          # blocks that share a row
let:
  per_block: block_size * vector_width * loads
constraints:
  - vector_width * sizeof(T) <= 16
  - cluster_size == 1 or (device.compute_major >= 9 and team == 'rowwise::block')
  # A lone block may hold part of a row. Other teams hold all of it.
  - team != 'rowwise::quarter_warp' or (vector_width <= 4 and columns <= 8 * vector_width * loads)
  - team != 'rowwise::warp' or columns <= 32 * vector_width * loads
  - cluster_size == 1 or columns <= cluster_size * per_block < 2 * columns
  # No large block stands half idle.
  - team != 'rowwise::block' or per_block < max(2 * columns, 4096)
default: {team: rowwise::block, block_size: 256, vector_width: 1, loads: 8, cluster_size: 1}

launch:
  block: block_size
  grid: >-
    team == 'rowwise::block' ? rows * cluster_size
                             : ceil_div(rows * (team == 'rowwise::warp' ? 32 : 8), block_size)
  cluster: cluster_size

arguments:
  - {name: in, type: T, count: rows * columns, role: input, fill: {uniform: [-4, 4]},
     align: vector_width * sizeof(T)}
  - {name: out, type: T, count: rows * columns, role: output, align: vector_width * sizeof(T)}
  - {name: rows, type: int32, value: rows}
  - {name: columns, type: int32, value: columns}

verify:
  reference:
    source: ../templates/softmax_reference.cuh
    kernel: softmax_reference<T>
    launch: {block: 128, grid: rows}

measure:
  bytes: 2 * rows * columns * sizeof(T)
dispatch:
  by: columns
  tolerance: 0.5%
