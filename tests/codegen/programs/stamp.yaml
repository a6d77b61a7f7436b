name: stamp
source: stamp.cuh
kernel: stamp<T, block>
instances: {i32: {T: int}, f16: {T: __half}}
options: [--use_fast_math, "-DSTAMP_TERMS=1000,2", "-DSTAMP_INDEX=long long"]
sizes: {n: [1024, 8192, 2**20]}
parameters:
  block: [64, 128, 256]
  kib: [1, 60]
  cache: [none, l1, shared]
default: {block: 64, kib: 60, cache: none}
launch: {block: block, grid: "ceil_div(n, block)", shared_bytes: 1024 * kib, cache: cache}
arguments:
  - {name: out, type: T, count: n, role: output, align: 16}
  - {name: n, type: int64, value: n}
  - {name: kib, type: int32, value: kib}
  - {name: one, type: float16, value: "max(block / 512.0, 1)"}
