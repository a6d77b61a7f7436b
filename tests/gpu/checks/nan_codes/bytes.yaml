source: k.cuh
kernel: widen<__nv_fp8_e4m3>
sizes: {n: [2**16]}
parameters: {block: [128, 256]}
launch: {block: block, grid: "ceil_div(n, block)"}
arguments:
  - {name: x, type: uint8, count: n, role: input, fill: {uniform: [0, 255]}}
  - {name: y, type: float32, count: n, role: output}
  - {name: n, type: int32, value: n}
