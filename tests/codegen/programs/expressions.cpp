// Prints each scratch buffer's size for each row and each pair of the numbers on the command line.
#include <cstdio>
#include <cstdlib>

#include "random_kernel.hpp"
#include "tuned/random.cuh"

int main(int count, char** numbers) {
  using tuned::random::Parameters;
  for (const auto& row : tuned::detail::TableOf<Parameters>::rows) {
    for (int n = 1; n < count; ++n) {
      for (int m = 1; m < count; ++m) {
        const tuned::detail::Sizes<2> size{{std::atoll(numbers[n]), std::atoll(numbers[m])}};
        for (const auto& bytes : tuned::detail::LauncherOf<Parameters>::scratch(row.parameters, size,
                                                                                device_info(row.tuned_on))) {
          std::printf(bytes.ok ? "%lld\n" : "error\n", bytes.value);
        }
      }
    }
  }
}
