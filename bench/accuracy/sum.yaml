# A sum of 4 MiB, whose best variants lie close together.
source: ../../templates/reduce.cuh
kernel: reduce<float, reduction::Sum, block_size, vector_width, unroll, prefetch>

sizes:
  n: [1048576]
requires:
  - n <= 2**22  # spares each run the checks at large sizes

parameters:
  block_size: [128, 256, 512, 1024]
  vector_width: [1, 4]
  unroll: [1, 2, 4]
  prefetch: [1, 2]
  max_blocks: [128, 512]
  cache_config: [none, l1]

launch:
  block: block_size
  grid: min(ceil_div(n, block_size * vector_width * unroll * prefetch), max_blocks)
  cache: cache_config

arguments:
  - {name: in, type: float32, count: n, role: input, fill: {uniform: [0, 1]}}
  - {name: out, type: float32, count: 1, role: output}
  - {name: partials, type: float32, count: 4096, role: scratch}
  - {name: ticket, type: uint32, count: 1, role: scratch, fill: 0}
  - {name: n, type: int64, value: n}

verify:
  reference:
    source: ../../templates/reduce_reference.cuh
    kernel: reduce_reference<float>
    launch: {block: 1024, grid: 1}
  rtol: 1e-5
