source: k.cuh
kernel: thrice<through_half>
sizes: {n: [2**16]}
parameters: {through_half: [false, true]}
launch: {block: 256, grid: "ceil_div(n, 256)"}
arguments:
  - {name: x, type: float32, count: n, role: input, fill: {uniform: [1, 2]}}
  - {name: y, type: float32, count: n, role: output}
  - {name: n, type: int32, value: n}
# Neither tolerance is enough without the other.
verify: {rtol: 1e-4, atol: 1.3e-3}
