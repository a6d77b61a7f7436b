source: k.cuh
kernel: keep<float, mode>
sizes: {n: [2**16]}
parameters:
  mode: [forwards, backwards, drops, duplicates, one_too_far]
launch: {block: 256, grid: "ceil_div(n, 256)"}
arguments:
  - {name: x, type: float32, count: n, role: input, fill: uniform}
  - {name: list, type: float32, count: n, role: output, compare: unordered}
  - {name: count, type: int32, count: 1, role: inout, fill: 0}
  - {name: n, type: int32, value: n}
