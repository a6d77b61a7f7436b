source: k.cuh
kernel: number_columns<items, is_faulty>
sizes:
  rows: {between: [1, 16384]}
  columns: {between: [1, 512]}
requires: [rows * columns <= 2**23]
parameters: {block: [32, 256], items: [1, 8], is_faulty: [false, true]}
launch: {block: block, grid: "ceil_div(rows * columns, block * items)"}
arguments:
  - {name: x, type: float32, count: rows * columns, role: input, fill: normal}
  - {name: y, type: float32, count: rows * columns, role: output}
  - {name: rows, type: int32, value: rows}
  - {name: columns, type: int32, value: columns}
