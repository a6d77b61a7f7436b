# Inclusive scans of zero-mean rows, which cross zero again and again.
source: scan.cuh
kernel: scan<T, order>
instances:
  f32_sequential: {T: float, order: Order::sequential, lanes: 1}
  f32_tiles: {T: float, order: Order::tiles, lanes: 32}
  f64_chunks: {T: double, order: Order::chunks, lanes: 32}
sizes: {rows: [256], cols: [1024]}
parameters: {block: [128]}
launch: {block: block, grid: "ceil_div(rows * lanes, block)"}
arguments:
  - {name: x, type: T, count: rows * cols, role: input, fill: normal}
  - {name: y, type: T, count: rows * cols, role: output}
  - {name: rows, type: int64, value: rows}
  - {name: cols, type: int64, value: cols}
verify:
  reference: {kernel: scan_reference<T>}
