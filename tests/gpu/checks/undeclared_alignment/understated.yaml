source: k.cuh
kernel: twice<vectorised>
sizes: {n: [2**16]}
parameters: {vectorised: [false, true]}
launch: {block: 256, grid: "ceil_div(n, 4 * 256)"}
arguments:
  - {name: x, type: float32, count: n, role: input, fill: uniform, align: 8}
  - {name: y, type: float32, count: n, role: output, align: 8}
  - {name: n, type: int32, value: n}
