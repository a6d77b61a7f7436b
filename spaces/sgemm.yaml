# C = alpha A B + beta C for row-major floats. A is m x k, B is k x n, and C is m x n.
name: sgemm
source: ../templates/sgemm.cuh
kernel: >-
  sgemm<tile_m, tile_n, tile_k, thread_m, thread_n, lanes_n, stages, unroll, vector_width, by_rows, min_blocks>

sizes:
  - {m: 1024, n: 1024, k: 1024}
  - {m: 4096, n: 4096, k: 4096}

parameters:
  tile_m: [64, 128, 256]            # a block's part of C
  tile_n: [64, 128, 256]
  tile_k: [8, 16, 32]               # the depth of a slice of A and B
  thread_m: [4, 8, 16]              # a thread's part of C
  thread_n: [4, 8, 16]
  lanes_n: [2, 4, 8, 16]            # a warp's width in threads
  stages: [2, 3, 4]                 # slices in shared memory or on their way
  unroll: [2, 4, 8, 16]             # steps along k in one pass of the inner loop
  vector_width: [1, 4]              # floats per access to B and C
  by_rows: [false, true]            # the order of the multiplications, which steers register allocation
  min_blocks: [1, 2, 3, 4]          # per SM; caps the registers
  band: [1, 2, 4, 8, 16]            # rows of tiles that run together; an argument, so it costs no compilation
let:
  threads: tile_m * tile_n / (thread_m * thread_n)
  shared: 4 * stages * tile_k * (tile_m + 4 + tile_n)
constraints:
  # What the kernel needs.
  - n % vector_width == 0
  - unroll <= tile_k
  - tile_m % (32 / lanes_n * thread_m) == 0 and tile_n % (lanes_n * thread_n) == 0
  - threads * vector_width <= tile_k * tile_n   # each thread copies some of B
  # What cannot win.
  - 32 <= thread_m * thread_n <= 128
  - 128 <= threads <= 512
  - >-   # the sums, two sets of operands and some addresses must fit in the registers
    min_blocks * threads * (thread_m * thread_n + 2 * (thread_m + thread_n) + 24) <= device.registers_per_sm
  - min_blocks * shared <= device.max_shared_per_sm
default: {tile_m: 128, tile_n: 128, tile_k: 8, thread_m: 8, thread_n: 8, lanes_n: 8, stages: 3, unroll: 8,
          vector_width: 1, by_rows: false, min_blocks: 2, band: 8}

launch:
  block: threads
  grid: ceil_div(m, tile_m) * ceil_div(n, tile_n)
  shared_bytes: shared

arguments:
  - {name: a, type: float32, count: m * k, role: input, fill: {uniform: [-1, 1]}}
  - {name: b, type: float32, count: k * n, role: input, fill: {uniform: [-1, 1]}, align: 4 * vector_width}
  - {name: c, type: float32, count: m * n, role: output, align: 4 * vector_width}
  - {name: m, type: int32, value: m}
  - {name: n, type: int32, value: n}
  - {name: k, type: int32, value: k}
  - {name: alpha, type: float32, value: 1}
  - {name: beta, type: float32, value: 0}
  - {name: band, type: int32, value: band}

verify:
  reference:
    source: ../templates/sgemm_reference.cuh
    kernel: sgemm_reference<float>
    launch: {block: [32, 8], grid: ["ceil_div(n, 32)", "ceil_div(m, 8)"]}
    arguments: [a, b, c, m, n, k, alpha, beta]
  sizes:                            # ragged, yet open to every vector width
    - {m: 1, n: 4, k: 1}
    - {m: 517, n: 260, k: 131}

measure:
  flops: 2 * m * n * k
