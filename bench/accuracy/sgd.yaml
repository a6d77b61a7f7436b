# An update in place that reads 9 MiB and writes 6.
source: sgd.cuh
kernel: sgd<block_size, vector_width, unroll>

sizes:
  n: [786432]
requires:
  - n % 4 == 0
  - n <= 2**22  # spares each run the checks at large sizes

parameters:
  block_size: [64, 128, 256, 512, 1024]
  vector_width: [1, 2, 4]
  unroll: [1, 2, 4]
  tiles_per_block: [1, 2, 3, 6]
default: {block_size: 256, vector_width: 1, unroll: 1, tiles_per_block: 1}

launch:
  block: block_size
  grid: ceil_div(n, block_size * vector_width * unroll * tiles_per_block)

arguments:
  - {name: weights, type: float32, count: n, role: inout, fill: {uniform: [-1, 1]}, align: 16}
  - {name: velocities, type: float32, count: n, role: inout, fill: {uniform: [-1, 1]}, align: 16}
  - {name: gradients, type: float32, count: n, role: input, fill: {uniform: [-1, 1]}, align: 16}
  - {name: n, type: int64, value: n}
  - {name: rate, type: float32, value: 0.1}
  - {name: momentum, type: float32, value: 0.9}
  - {name: decay, type: float32, value: 0.01}

verify:
  reference:
    source: sgd_reference.cuh
    kernel: sgd_reference<float>
    launch:
      block: 256
      grid: ceil_div(n, 256)
