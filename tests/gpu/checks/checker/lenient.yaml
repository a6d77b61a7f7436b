source: k.cuh
kernel: argmax<mode>
sizes: {rows: [4096]}
parameters:
  mode: [first_of_equals, last_of_equals, skips_last_column]
launch: {block: 128, grid: "ceil_div(rows, 128)"}
arguments:
  - {name: x, type: int32, count: 8 * rows, role: input, fill: {uniform: [0, 7]}}
  - {name: column, type: int32, count: rows, role: output}
  - {name: rows, type: int32, value: rows}
verify:
  checker: {kernel: check_leniently}
