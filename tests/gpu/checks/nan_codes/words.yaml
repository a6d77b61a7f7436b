source: k.cuh
kernel: widen<__half>
sizes: {n: [2**16]}
parameters: {block: [128, 256]}
launch: {block: block, grid: "ceil_div(n, block)"}
arguments:
  - {name: x, type: uint16, count: n, role: input, fill: {uniform: [0, 65535]}}
  - {name: y, type: float32, count: n, role: output}
  - {name: n, type: int32, value: n}
