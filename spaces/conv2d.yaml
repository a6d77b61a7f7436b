# A square filter over a one-channel image, padded with zeros.
name: conv2d
source: ../templates/conv2d.cuh
kernel: conv2d<filter_width, block_x, block_y, tile_x, tile_y, unroll, vector_width, input, filter_memory>

instances:
  f3: {filter_width: 3}
  f7: {filter_width: 7}
  f15: {filter_width: 15}

sizes:
  - {width: 4096, height: 4096}

parameters:
  block_x: [16, 32, 64, 128]
  block_y: [1, 2, 4, 8, 16]
  tile_x: [1, 2, 4]                 # pixels per thread
  tile_y: [1, 2, 4, 8]
  unroll: [1, 3, 5, 7, 15]          # rows of the filter in one pass
  vector_width: [1, 2, 4]           # floats per access to global memory
  input: [conv::Input::read_only, conv::Input::texture, conv::Input::shared]
  filter_memory: [conv::Filter::global, conv::Filter::constant]
  cache_config: [none, l1, shared]
constraints:
  # What the kernel needs.
  - width % vector_width == 0
  - vector_width <= tile_x
  - filter_width % unroll == 0
  - >-   # static shared memory ends at 48 KB
    input != 'conv::Input::shared' or
    4 * (block_x * tile_x + 2 * round_up(filter_width / 2, tile_x)) * (block_y * tile_y + filter_width - 1) <= 49152
  # What cannot win, or takes long to compile.
  - 64 <= block_x * block_y <= 512
  - tile_x * tile_y * unroll * filter_width <= 1600
  - >-   # loads in one pass
    input == 'conv::Input::shared' or
    (tile_y + unroll - 1) * (tile_x + filter_width - 1) <= 128 * (input == 'conv::Input::texture' ? 1 : vector_width)
default: {block_x: 32, block_y: 8, tile_x: 4, tile_y: 4, unroll: 1, vector_width: 1, input: conv::Input::shared,
          filter_memory: conv::Filter::global, cache_config: none}

launch:
  block: {x: block_x, y: block_y}
  grid: {x: "ceil_div(width, block_x * tile_x)", y: "ceil_div(height, block_y * tile_y)"}
  cache: cache_config

arguments:
  - {name: image, type: float32, count: width * height, role: input, fill: {uniform: [-1, 1]},
     align: 4 * vector_width}
  - {name: texture, type: float32, count: width * height, role: input, fill: {like: image},
     texture: {width: width, height: height, address: border, filter: point}}
  - {name: filter, type: float32, count: filter_width**2, role: input, fill: {uniform: [-1, 1]}}
  - {name: constant_filter, symbol: conv::constant_filter, type: float32, count: filter_width**2, role: input,
     fill: {like: filter}}
  - {name: out, type: float32, count: width * height, role: output, align: 4 * vector_width}
  - {name: width, type: int32, value: width}
  - {name: height, type: int32, value: height}

verify:
  reference:
    source: ../templates/conv2d_reference.cuh
    kernel: conv2d_reference<filter_width>
    launch: {block: [32, 8], grid: ["ceil_div(width, 32)", "ceil_div(height, 8)"]}
    arguments: [image, filter, out, width, height]
  sizes:                            # ragged, yet open to every vector width
    - {width: 4, height: 1}
    - {width: 516, height: 131}

measure:
  bytes: 8 * width * height
  flops: 2 * filter_width**2 * width * height
