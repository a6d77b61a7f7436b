source: matvec.cuh
kernel: matvec<warps, tile>
sizes: {rows: [256], columns: [1024]}
parameters: {warps: [4], tile: [256]}
launch: {block: 32 * warps, grid: "ceil_div(rows, warps)"}
arguments:
  - {name: a, type: float32, count: rows * columns, role: input, fill: {uniform: [-1, 1]}}
  - {name: x, type: float32, count: columns, role: input, fill: {uniform: [-1, 1]}}
  - {name: y, type: float32, count: rows, role: output}
  - {name: rows, type: int32, value: rows}
  - {name: columns, type: int32, value: columns}
verify:
  reference: {source: references.cuh, kernel: matvec_reference, launch: {block: 64, grid: "ceil_div(rows, 64)"}}
