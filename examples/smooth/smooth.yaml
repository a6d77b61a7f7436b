source: smooth.cu
kernel: smooth
defines: {BLOCK_SIZE: block_size, ITEMS_PER_THREAD: items_per_thread}

sizes:
  n: [2**16, 2**20, 2**24]

parameters:
  block_size: {from: 32, to: 1024, times: 2}
  items_per_thread: [1, 2, 4, 8]
default: {block_size: 128, items_per_thread: 1}

launch:
  block: block_size
  grid: ceil_div(n, block_size * items_per_thread)

arguments:
  - {name: x, type: float32, count: n, role: input, fill: uniform}
  - {name: y, type: float32, count: n, role: output}
  - {name: n, type: int32, value: n}
