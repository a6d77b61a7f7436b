source: scan.cuh
kernel: scan<block_size>
sizes: {rows: [256], columns: [1024]}
parameters: {block_size: [128]}
launch: {block: block_size, grid: rows}
arguments:
  - {name: in, type: float32, count: rows * columns, role: input, fill: uniform}
  - {name: out, type: float32, count: rows * columns, role: output}
  - {name: rows, type: int32, value: rows}
  - {name: columns, type: int32, value: columns}
verify:
  reference:
    source: references.cuh
    kernel: scan_reference
    launch: {block: 64, grid: "ceil_div(rows, 64)"}
