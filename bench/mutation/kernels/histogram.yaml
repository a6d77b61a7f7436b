source: histogram.cuh
kernel: histogram<block_size>
sizes: {n: [2**20]}
parameters: {block_size: [128]}
launch: {block: block_size, grid: "min(ceil_div(n, 16 * block_size), 2 * device.sm_count)"}
arguments:
  - {name: bytes, type: uint8, count: n, role: input, fill: {uniform: [0, 255]}, align: 4}
  - {name: counts, type: uint32, count: 256, role: output}
  - {name: totals, type: uint32, count: 256, role: scratch, fill: 0}
  - {name: ticket, type: uint32, count: 1, role: scratch, fill: 0}
  - {name: n, type: int64, value: n}
verify:
  reference:
    source: references.cuh
    kernel: histogram_reference
    launch: {block: 1024, grid: 256}
    arguments: [bytes, counts, n]
