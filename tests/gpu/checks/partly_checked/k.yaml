source: k.cuh
kernel: twice<mode>
sizes: {width: [253], height: [256]}
parameters:
  mode: [zeroes_padding, leaves_padding, nan_in_padding, drops_last_column]
launch: {block: 256, grid: height}
arguments:
  - {name: x, type: float32, count: height * (width + 3), role: input, fill: uniform}
  - {name: y, type: float32, count: height * (width + 3), role: output,
     checked: i % (width + 3) < width and device.sm_count > 0}
  - {name: width, type: int32, value: width}
