// The cache of a loop's graph, against the fake runtime, which aborts if a dead handle is used or destroyed.
#include "tuned/detail/graph_cache.cuh"

#include <thread>

#include "expect.hpp"
#include "tuned_params.h"

namespace {

fake::Graph graphs[8];
int built = 0;

void launch(unsigned char argument) {
  static thread_local tuned::detail::GraphCache<1> cache;
  const unsigned char key[] = {argument};
  const auto build = [](cudaGraphExec_t& executable) {
    executable = &graphs[built++];
    executable->context = fake::contexts.at(fake::current_device);
    return cudaSuccess;
  };
  EXPECT(cache.launch(key, build, nullptr) == cudaSuccess);
}

}  // namespace

int main() {
  launch(1);
  launch(1);
  launch(2);
  EXPECT(built == 2 && graphs[0].launches == 2 && graphs[0].is_destroyed);

  cudaSetDevice(1);
  launch(2);
  cudaSetDevice(0);
  launch(2);
  EXPECT(built == 3 && graphs[1].launches == 2);

  cudaDeviceReset();
  launch(2);
  EXPECT(built == 4);

  std::thread(launch, static_cast<unsigned char>(2)).join();
  EXPECT(built == 5 && graphs[4].is_destroyed);

  cudaDeviceReset();  // so the graph of this thread is dead when its cache is destroyed
}
