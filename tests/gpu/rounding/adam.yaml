# An optimiser's step in place, whose changes are small beside the stored values.
source: adam.cuh
kernel: adam<T, form>
instances:
  f32_textbook: {T: float, form: Form::textbook}
  f32_folded: {T: float, form: Form::folded}
  f64_folded: {T: double, form: Form::folded}
  bf16_folded: {T: __nv_bfloat16, form: Form::folded}
sizes: {n: [2**18]}
parameters: {block: [256]}
launch: {block: block, grid: "ceil_div(n, block)"}
arguments:
  - {name: w, type: T, count: n, role: inout, fill: normal}
  - {name: m, type: T, count: n, role: inout, fill: normal}
  - {name: v, type: T, count: n, role: inout, fill: uniform}
  - {name: g, type: T, count: n, role: input, fill: normal}
  - {name: rate, type: float32, value: 0.001}
  - {name: n, type: int64, value: n}
verify:
  reference: {kernel: adam_reference<T>}
