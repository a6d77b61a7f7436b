source: k.cuh
options: [-arch=sm_90a]
kernel: "k<B>"
sizes: {n: [65536]}
parameters: {B: [128, 256]}
launch: {block: "B", grid: "ceil_div(n, B)"}
arguments:
  - {name: x, type: float32, count: n, role: input, fill: uniform}
  - {name: y, type: float32, count: n, role: output}
  - {name: n, type: int32, value: n}
