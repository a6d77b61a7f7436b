# Five variants, each a program of its own.
name: square
source: five.cuh
kernel: square<threads>

sizes:
  n: [1048576]

parameters:
  threads: [64, 128, 256, 512, 1024]

launch:
  block: threads
  grid: ceil_div(n, threads)

arguments:
  - {name: in, type: float32, count: n, role: input, fill: {uniform: [0, 1]}}
  - {name: out, type: float32, count: n, role: output}
  - {name: n, type: int64, value: n}

verify:
  reference:
    source: references.cuh
    kernel: square_reference
    launch:
      block: 256
      grid: ceil_div(n, 256)
  rtol: 1e-5
