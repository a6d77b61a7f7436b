# A stencil on integer pixels whose weights sum to zero, so that some results are exactly zero.
source: high_pass.cuh
kernel: high_pass<form>
instances:
  direct: {form: Form::direct}
  separable: {form: Form::separable}
  integer: {form: Form::integer}
sizes: {width: [640], height: [480]}
parameters: {block: [256]}
launch: {block: block, grid: "ceil_div(width * height, block)"}
arguments:
  - {name: image, type: uint8, count: width * height, role: input, fill: {uniform: [0, 255]}}
  - {name: y, type: float32, count: width * height, role: output}
  - {name: width, type: int64, value: width}
  - {name: height, type: int64, value: height}
verify:
  reference: {kernel: high_pass_reference}
