// The inclusive prefix sum of each row of a matrix, from CUB's block-wide parts. A block walks along one row,
// a tile at a time. Macros: block_size_x, THREAD_ITEMS (for each thread), TILE_LOAD, TILE_SCAN and
// TILE_STORE.
#include <cub/block/block_load.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>

extern "C" __global__ void __launch_bounds__(block_size_x)
    scan_rows(const unsigned int* __restrict__ in, unsigned int* __restrict__ out, int columns) {
  using Load = cub::BlockLoad<unsigned, block_size_x, THREAD_ITEMS, cub::TILE_LOAD>;
  using Scan = cub::BlockScan<unsigned, block_size_x, cub::TILE_SCAN>;
  using Store = cub::BlockStore<unsigned, block_size_x, THREAD_ITEMS, cub::TILE_STORE>;
  constexpr int tile = block_size_x * THREAD_ITEMS;
  __shared__ union {
    Load::TempStorage load;
    Scan::TempStorage scan;
    Store::TempStorage store;
  } storage;

  const size_t row = static_cast<size_t>(blockIdx.x) * columns;
  unsigned carried = 0;
  for (int first = 0; first < columns; first += tile) {
    const int valid = min(tile, columns - first);
    unsigned items[THREAD_ITEMS];
    Load(storage.load).Load(in + row + first, items, valid, 0U);
    __syncthreads();
    unsigned tile_sum = 0;
    Scan(storage.scan).InclusiveSum(items, items, tile_sum);
    __syncthreads();
    for (unsigned& item : items) item += carried;
    carried += tile_sum;
    Store(storage.store).Store(out + row + first, items, valid);
    __syncthreads();
  }
}
