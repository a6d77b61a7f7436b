# A small template: 480 programs, each launched in four ways.
source: ../../../templates/reduce.cuh
kernel: reduce<float, reduction::Sum, block_size, vector_width, unroll, prefetch>

sizes:
  n: [1048576]

parameters:
  block_size: [64, 128, 192, 256, 320, 384, 448, 512, 576, 640, 704, 768, 832, 896, 960, 1024]
  vector_width: [1, 2, 4]
  unroll: [1, 2, 3, 4, 5]
  prefetch: [1, 2]
  max_blocks: [64, 128, 256, 512]

launch:
  block: block_size
  grid: min(ceil_div(n, block_size * vector_width * unroll * prefetch), max_blocks)

arguments:
  - {name: in, type: float32, count: n, role: input, fill: {uniform: [0, 1]}}
  - {name: out, type: float32, count: 1, role: output}
  - {name: partials, type: float32, count: 4096, role: scratch}
  - {name: ticket, type: uint32, count: 1, role: scratch, fill: 0}
  - {name: n, type: int64, value: n}

verify:
  reference:
    source: ../../../templates/reduce_reference.cuh
    kernel: reduce_reference<float>
    launch: {block: 1024, grid: 1}
  rtol: 1e-5
