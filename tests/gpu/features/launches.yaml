source: kernels.cuh
sizes: {n: [100000]}
parameters: {threads: [64, 512], cluster: [1, 2, 16]}
constraints: [cluster == 1 or device.compute_major == 9]
steps:
  - kernel: app::rotate
    launch: {block: threads, grid: device.sm_count * occupancy, cooperative: true}
    arguments: [x, spare, n]
  - kernel: app::add_cluster_size
    launch: {block: threads, grid: "round_up(ceil_div(n, threads), cluster)", cluster: cluster}
    arguments: [x, stated, n]
arguments:
  - {name: x, type: int, count: n, role: inout, fill: i}
  - {name: spare, type: int, count: n, role: scratch}
  - {name: stated, type: int, value: cluster}
  - {name: n, type: int, value: n}
