source: kernels.cuh
kernel: app::combine<threads>
sizes: {n: [1000]}
parameters: {threads: [64, 256]}
launch: {block: threads, grid: "ceil_div(n, threads)"}
arguments:
  - name: view
    fields:
      - {name: shift, type: int8, value: -2}
      - {name: data, type: float, count: n, role: input, fill: normal}
      - {name: weights, type: float2, value: [1, 3]}
      - {name: steps, type: short, value: [5, 6, 7]}
  - {name: lanes, type: int4, value: [1, 2, 3, 20]}
  - {name: absent, type: float, value: nullptr}
  - {name: line, type: float, count: n, role: input, fill: {like: view.data}, texture: linear}
  - {name: plane, type: float, count: 3 * n, role: input, fill: i, texture: {width: n, height: 3}}
  - {name: y, type: float4, count: n, role: output}
  - {name: n, type: int, value: n}
  - {name: table, symbol: app::table, type: float, count: 64, role: input, fill: i}
  - {name: settings, symbol: app::settings, fields: [{name: bias, type: float, value: 0.5}, {name: offset, type: int, value: 7}]}
  - {name: total, symbol: app::total, type: unsigned, count: 1, role: inout, fill: 5}
verify:
  reference: {source: reference.cuh, kernel: app::combine_reference, arguments: [view.data, y, total, n]}
