source: k.cuh
kernel: combine
sizes: {n: [2**16]}
parameters: {block: [128, 256]}
launch: {block: block, grid: "ceil_div(n, block)"}
arguments:
  - {name: x, type: float32, count: n, role: input, fill: normal}
  - {name: y, type: float32, count: n, role: output}
  - {name: gain, type: float32, count: 3, role: scratch, fill: 1.5}
  - {name: staging, type: float32, count: n, role: scratch}
  - {name: steps, type: int32, count: n, role: scratch, fill: i % 7 - 3}
  - {name: ramp, type: float64, count: 100, role: scratch, fill: i / 4}
  - {name: lowest, type: float32, count: 1, role: scratch, fill: -inf}
  - {name: n, type: int32, value: n}
