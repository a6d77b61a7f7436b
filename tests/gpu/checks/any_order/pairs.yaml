source: k.cuh
kernel: keep<int2, mode>
sizes: {n: [2**16]}
parameters:
  mode: [forwards, backwards, duplicates, mixes_pairs]
launch: {block: 256, grid: "ceil_div(n, 256)"}
arguments:
  - {name: x, type: float32, count: n, role: input, fill: uniform}
  - {name: list, type: int2, count: n, role: output, compare: unordered}
  - {name: count, type: int32, count: 1, role: inout, fill: 0}
  - {name: n, type: int32, value: n}
