source: k.cuh
kernel: twice<reversed>
sizes: {n: [2**16]}
parameters: {reversed: [false, true]}
launch: {block: 256, grid: "ceil_div(n, 256)"}
arguments:
  - {name: x, type: float32, count: n, role: input, fill: uniform}
  - {name: y, type: float32, count: n, role: output}
  - {name: n, type: int32, value: n}
