# Ten iterations reach 1, unless the limit comes first.
source: kernels.cuh
instances: {any: {mode: 0}, by_host: {mode: 1}, by_graph: {mode: 2}}
sizes: {n: [1000], limit: [7, 100]}
parameters: {control: [host, graph], interval: [1, 3]}
constraints: [mode != 1 or control == host, mode != 2 or control == graph]
steps:
  - {kernel: app::halve, launch: {block: 128, grid: "ceil_div(n, 128)"}, arguments: [x, done, n]}
  - {kernel: app::test_small, launch: {block: 1, grid: 1}, arguments: [x, done, iterations]}
loop: {until: done, limit: limit, control: control, check_every: interval}
arguments:
  - {name: x, type: float, count: n, role: inout, fill: 1024}
  - {name: done, type: int, count: 1, role: output}
  - {name: iterations, type: int, count: 1, role: inout, fill: 0}
  - {name: n, type: int, value: n}
