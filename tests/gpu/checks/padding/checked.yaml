source: k.cuh
kernel: k<V>
sizes: {w: 1021, h: 4096}
parameters: {V: [1, 4]}
launch: {block: 128, grid: {x: h, y: "ceil_div(w, 128 * V)"}}
arguments:
  - {name: x, type: float32, count: "h * round_up(w, 4)", role: input, fill: uniform}
  - {name: y, type: float32, count: "h * round_up(w, 4)", role: output, checked: "i % round_up(w, 4) < w"}
  - {name: w, type: int32, value: w}
  - {name: pitch, type: int32, value: "round_up(w, 4)"}
