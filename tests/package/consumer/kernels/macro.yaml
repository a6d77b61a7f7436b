source: macro.cuh
kernel: macro
defines: {WIDTH: width}
options: [-DMACRO_OPTION=1]
sizes: {n: 1024}
parameters: {width: [1, 2, 4]}
launch: {block: 32, grid: 1}
arguments:
  - {name: out, type: int32, count: 1, role: output}
  - {name: time_ns, type: int64, value: "width == 2 ? 10000 : 20000"}
  - {name: fault, type: int64, value: 0}
