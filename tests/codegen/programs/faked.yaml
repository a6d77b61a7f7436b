name: faked
source: kernel.cuh
kernel: faked<block, width, layout>
sizes: {n: [1024, 2**16, 2**20], stream: [1]}
requires: [n != 7]
parameters:
  block: [64, 128, 512]
  width: [1, 4]
  layout: [row, column]
  kib: [0, 100]
  cache: [none, l1, equal, shared]
  carve: [-1, 25]
default: {block: 64, width: 1, layout: row, kib: 0, cache: none, carve: -1}
launch:
  block: block
  grid: {x: "ceil_div(n, block * width)", y: stream}
  shared_bytes: 1024 * kib
  cache: cache
  carveout: carve
arguments:
  - {name: in, type: float32, count: n, role: input, fill: 0, align: 4 * width}
  - {name: out, type: int64, count: 1, role: output}
  - {name: partials, type: float64, count: "ceil_div(n, block)", role: scratch}
  - {name: pitch, type: int32, value: n}
  - {name: n, type: int32, value: n}
  - {name: tiles, type: int32, value: "ceil_div(n, block)"}
  - {name: share, type: float32, value: 1.0 / block}
