# An implicit step of the heat equation, solved by Jacobi's method: four kernels, repeated until they converge.
name: jacobi
source: ../templates/jacobi.cuh

sizes:
  - {rows: 64, columns: 64}
  - {rows: 128, columns: 128}
  - {rows: 512, columns: 512}

parameters:
  block_x: [32, 64, 128]
  block_y: [1, 4, 8]
  control: [host, graph]            # who repeats the steps
  check_every: [1, 4, 16, 64]       # iterations between looks at the flag
default: {block_x: 32, block_y: 4, control: host, check_every: 1}

arguments:
  - {name: u, type: float32, count: rows * columns, role: inout, fill: uniform}   # a guess, then the solution
  - {name: v, type: float32, count: rows * columns, role: scratch}
  - {name: f, type: float32, count: rows * columns, role: input, fill: uniform}
  - {name: diagonal, type: float32, value: 4.125}
  - {name: tolerance, type: float32, value: 1e-3}
  - {name: unsettled, type: int32, count: 1, role: scratch, fill: 0}
  - {name: done, type: int32, count: 1, role: scratch}
  - {name: iterations, type: int32, count: 1, role: inout, fill: 0}
  - {name: rows, type: int32, value: rows}
  - {name: columns, type: int32, value: columns}

steps:
  - kernel: jacobi::sweep<float>
    launch: &cells
      block: [block_x, block_y]
      grid: ["ceil_div(columns, block_x)", "ceil_div(rows, block_y)"]
    arguments: [u, v, f, diagonal, done, rows, columns]
  - kernel: jacobi::sweep<float>
    launch: *cells
    arguments: [v, u, f, diagonal, done, rows, columns]
  - kernel: jacobi::check_residual<float>
    launch: *cells
    arguments: [u, f, diagonal, tolerance, unsettled, rows, columns]
  - kernel: jacobi::finish_iteration<int>
    launch: {block: 1, grid: 1}
    arguments: [unsettled, done, iterations]
loop: {until: done, limit: 10000, control: control, check_every: check_every}

verify:
  reference:
    source: ../templates/jacobi_reference.cuh
    kernel: jacobi_reference<float, 10000>
    launch: {block: 1024, grid: 1}
    arguments: [u, v, f, diagonal, tolerance, iterations, rows, columns]
  rtol: 0

measure:
  l2: warm
