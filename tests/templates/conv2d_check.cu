// Runs templates/conv2d.cuh on the GPU, and exits 1 at the first wrong result. compute_test.cpp builds it.
#include "compute_problems.cuh"
#include "conv2d.cuh"

namespace {

using conv::Filter;
using conv::Input;

template <int filter_width, int block_x, int block_y, int tile_x, int tile_y, int unroll, int vector_width,
          Input input, Filter filter_memory>
void check_sizes(const std::string& name) {
  constexpr int columns = block_x * tile_x;
  constexpr int rows = block_y * tile_y;

  const auto check_one = [&](const bench::ConvProblem<filter_width>& p) {
    // The sources that were not chosen are missing, so that reading one shows.
    const bool is_constant = filter_memory == Filter::constant;
    const bool is_texture = input == Input::texture;
    const bench::RandomFloats other_filter(p.filter.size(), 4);
    bench::check(cudaMemcpyToSymbol(conv::constant_filter, (is_constant ? p.filter : other_filter).data(),
                                    p.filter.size() * sizeof(float), 0, cudaMemcpyDeviceToDevice));
    const auto launch = [&](cudaStream_t stream) {
      conv2d<filter_width, block_x, block_y, tile_x, tile_y, unroll, vector_width, input, filter_memory>
          <<<bench::grid_over(p.width, p.height, {columns, rows}), dim3(block_x, block_y), 0, stream>>>(
              is_texture ? nullptr : p.image.data(), is_texture ? p.texture.object() : 0,
              is_constant ? nullptr : p.filter.data(), p.out.data(), p.width, p.height);
      return cudaGetLastError();
    };
    p.verify(launch, name);
  };
  check_one({vector_width, 1});
  check_one({columns, rows});
  check_one({columns - vector_width, 3 * rows + 1});
  check_one({2 * columns + vector_width, rows + 2});
}

}  // namespace

int main() {
  check_sizes<15, 32, 8, 4, 4, 1, 1, Input::shared, Filter::global>("the default");
  check_sizes<15, 16, 4, 4, 2, 3, 4, Input::shared, Filter::constant>("15x15, shared");
  check_sizes<7, 64, 1, 2, 1, 7, 2, Input::shared, Filter::constant>("7x7, shared");
  check_sizes<3, 16, 16, 1, 8, 3, 1, Input::shared, Filter::global>("3x3, shared");
  check_sizes<15, 32, 2, 2, 1, 5, 2, Input::read_only, Filter::global>("15x15, read-only");
  check_sizes<7, 16, 4, 2, 2, 1, 1, Input::read_only, Filter::constant>("7x7, read-only");
  check_sizes<3, 32, 4, 4, 4, 3, 4, Input::read_only, Filter::constant>("3x3, read-only");
  check_sizes<7, 32, 4, 1, 4, 1, 1, Input::texture, Filter::global>("7x7, texture");
  check_sizes<3, 16, 8, 4, 2, 3, 4, Input::texture, Filter::constant>("3x3, texture");
}
