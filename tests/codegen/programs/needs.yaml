name: needs
source: kernel.cuh
kernel: needs<width>
sizes: {rows: [64], columns: [64]}
parameters: {width: [1, 4]}
default: {width: 1}
launch: {block: 32, grid: 1}
arguments:
  - name: view
    fields:
      - {name: pitch, type: int32, value: columns}
      - {name: inner, fields: [{name: out, type: float32, count: rows * columns, role: output}]}
  - {name: peaks, type: float32, count: 4 / width, role: scratch, fill: -1.5}
