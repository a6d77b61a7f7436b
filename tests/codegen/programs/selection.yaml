name: add
source: kernel.cuh
kernel: add<T, block, Accumulator, wide, offset>
instances: {f32: {T: float}, f16: {T: __half}}
sizes: {n: [64, 4096, 2**20], linux: [1]}
requires: [n % 2 == 0]
parameters:
  block: [32, 64, 128, 256]
  Accumulator: [float, double, ops::Kahan]
  wide: [false, true]
  offset: [-1, 2**40]
constraints:
  - n % block == 0 or block == 32
  - Accumulator != double or n <= 8192
  - block <= 2 * device.sm_count
default: {block: 32, Accumulator: float, wide: false, offset: -1}
launch: {block: block, grid: 1}
arguments:
  - {name: out, type: float32, count: n * linux, role: output}
