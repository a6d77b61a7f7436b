source: faults.cuh
kernel: faulty<mode>
sizes: {n: [65536]}
parameters:
  mode: [right, writes_nothing, gives_nan, gives_infinity, one_element_off, integer_off_by_one, writes_border,
         accumulates, skips_inout, changes_input, reads_past_input, leaves_scratch_dirty, races, drops_ragged_end,
         fails_when_tiny, overruns, underruns, illegal_access, traps, asserts, hangs, refused, too_much_shared,
         does_not_compile, crashes_compiler, compiles_for_ever]
launch:
  block: 256
  grid: ceil_div(n, 256)
  shared_bytes: "mode == too_much_shared ? 1000000 : 0"
arguments:
  - {name: x, type: float32, count: n, role: input, fill: {uniform: [1, 2]}}
  - {name: y, type: float32, count: n, role: output}
  - {name: state, type: float32, count: n, role: inout, fill: normal}
  - {name: indices, type: int32, count: n, role: output}
  - {name: used, type: int32, count: 1, role: scratch, fill: 0}
  - {name: n, type: int32, value: n}
measure: {compile_timeout: 2s}
