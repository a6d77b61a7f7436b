source: kernels.cuh
kernel: app::lengths(const int*, const int*, int*, int)
sizes: {n: [1000]}
parameters: {threads: [96, 32, 256], where: [device, mapped, managed]}
launch: {block: threads, grid: "ceil_div(n, threads)"}
arguments:
  - {name: offsets, type: int, count: n + 1, role: input, placement: where}
  - {name: padded, type: int, count: "round_up(n, threads)", role: input, fill: {uniform: [0, 99]}}
  - {name: y, type: int, count: "round_up(n, threads)", role: output, placement: where}
  - {name: n, type: int, value: n}
setup:
  - {kernel: app::make_offsets, launch: {block: 1, grid: 1}, arguments: [offsets, n]}
