#pragma once

#include <gmock/gmock.h>

#include <string>
#include <utility>
#include <vector>

#include "reader/reader.hpp"
#include "support/scratch.hpp"

namespace autotune::testing {

inline const std::string clean_space = R"(name: scale
source: k.cu
kernel: scale<float, block, mode>
sizes:
  n: [1024, 1000000]
parameters:
  block: [64, 128, 256]
  mode: [plain, tiled]
  waves: [1, 2]
constraints:
  - block * waves <= 256
default: {block: 128, mode: plain, waves: 1}
launch:
  block: block
  grid: min(ceil_div(n, block), waves * device.sm_count)
arguments:
  - {name: x, type: float32, count: n, role: input, fill: uniform}
  - {name: y, type: float32, count: n, role: output}
  - {name: n, type: int64, value: n}
)";

/// Pairs of old and new text. An empty old text appends.
using Edits = std::vector<std::pair<std::string, std::string>>;

inline std::string edited(const Edits& edits, std::string text = clean_space) {
  for (const auto& [from, to] : edits)
    text.replace(from.empty() ? text.size() : text.find(from), from.size(), to);
  return text;
}

/// A folder with the source that the samples name.
class SpaceFolder : public Scratch {
 public:
  SpaceFolder() { write("k.cu", ""); }
  SpaceFile read(const std::string& text) const { return read_space(write("s.yaml", text)); }
  Space space(const Edits& edits = {}) const { return read(edited(edits)).instances.at(0); }
};

/// The message of the InputError that `action` throws.
template <typename Action>
std::string refusal_of(const Action& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(accepted)";
}

}  // namespace autotune::testing
