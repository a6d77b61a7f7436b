# What recovery.py tunes: every variant but the first makes an illegal access.
source: recovery.cuh
kernel: copy_or_fault
parameters:
  variant: {from: 0, to: 10}
launch: {block: 256, grid: 4096}
arguments:
  - {name: in, type: float32, count: 2**20, role: input, fill: uniform}
  - {name: out, type: float32, count: 2**20, role: output}
  - {name: faults, type: bool, value: variant > 0}
