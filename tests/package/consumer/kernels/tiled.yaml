source: tiled.cuh
kernel: tiled<tile>
options: [-DTILED_OPTION=1]
include_dirs: [include]
parameters: {tile: [1, 3]}
launch: {block: 32, grid: 1}
arguments:
  - {name: out, type: int32, count: 1, role: output}
  - {name: time_ns, type: int64, value: "tile == 3 ? 10000 : 20000"}
  - {name: fault, type: int64, value: 0}
