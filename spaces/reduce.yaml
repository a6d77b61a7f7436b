# The sum of n floats.
name: reduce
source: ../templates/reduce.cuh
kernel: reduce<float, reduction::Sum, block_size, vector_width, unroll, prefetch>

sizes:
  n: [2**12, 2**16, 2**20, 2**22, 2**24, 2**26, 2**28]

parameters:
  block_size: [128, 256, 512, 1024]
  vector_width: [1, 2, 4]           # floats per load
  unroll: [1, 2, 4, 8]              # loads per thread and tile
  prefetch: [1, 2, 4]               # tiles in flight
  blocks_per_sm: [1, 2, 4, 8]       # the kernel does not name these two, so they cost no compilation
  cache_config: [none, l1, shared]
constraints:
  - vector_width * unroll * prefetch <= 32   # each float in flight holds a register
default: {block_size: 256, vector_width: 1, unroll: 1, prefetch: 1, blocks_per_sm: 4, cache_config: none}

launch:
  block: block_size
  # Enough blocks to load everything at once, up to a cap. An empty input still needs one, to write 0.
  grid: >-
    min(max(ceil_div(n, block_size * vector_width * unroll * prefetch), 1),
        min(device.sm_count * blocks_per_sm, 4096))
  cache: cache_config

arguments:
  - {name: in, type: float32, count: n, role: input, fill: {uniform: [0, 1]}}
  - {name: out, type: float32, count: 1, role: output}
  - {name: partials, type: float32, count: 4096, role: scratch}
  - {name: ticket, type: uint32, count: 1, role: scratch, fill: 0}
  - {name: n, type: int64, value: n}

verify:
  reference:
    source: ../templates/reduce_reference.cuh
    kernel: reduce_reference<float>
    launch: {block: 1024, grid: 1}
  rtol: 1e-5

measure:
  bytes: 4 * n
