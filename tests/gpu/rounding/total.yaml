# One sum of zero-mean data, whose bits differ from launch to launch.
source: total.cuh
kernel: total<T, by_warp>
instances:
  f32_by_thread: {T: float, by_warp: 0}
  f64_by_warp: {T: double, by_warp: 1}
sizes: {n: [2**18]}
parameters: {block: [128]}
launch: {block: block, grid: "min(ceil_div(n, block), device.sm_count)"}
arguments:
  - {name: x, type: T, count: n, role: input, fill: normal}
  - {name: sum, type: T, count: 1, role: inout, fill: 0}
  - {name: n, type: int64, value: n}
verify:
  reference: {kernel: total_reference<T>, launch: {block: 256, grid: 1}}
