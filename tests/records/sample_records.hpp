#pragma once

#include <gmock/gmock.h>

#include "reader/reader.hpp"
#include "records/staleness.hpp"
#include "support/scratch.hpp"

namespace autotune::testing {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

inline Settings with_block(int64_t block) { return {{{"block", block}}}; }

/// A record of the space `scale` with one row. Records with the same `source_hash` have the same sources.
inline Record sample_record(const std::string& gpu, int64_t block, const std::string& source_hash = "new") {
  const Settings size{{{"n", int64_t{1024}}}};
  Record record{.space = "scale",
                .gpu = typical_device(90),
                .space_file = "../scale.yaml",
                .definition = R"({"name": "scale"})",
                .fingerprint = {.files = {{"scale.cuh", source_hash}}},
                .instances = {{.default_parameters = with_block(64),
                               .best = with_block(block),
                               .winners = {{.size = size, .parameters = with_block(block), .time_us = 10}},
                               .rows = {{.size = size, .parameters = with_block(block)}},
                               .checks = checks_revision}}};
  record.gpu.name = gpu;
  return record;
}

/// A folder with `scale.yaml` and its source.
class Checkout : public Scratch {
 public:
  Checkout() {
    write("scale.cuh", "// the kernel\n");
    write_space();
  }

  /// `more` is added to the YAML.
  void write_space(const std::string& more = "") const {
    write("scale.yaml", R"(source: scale.cuh
kernel: scale<block>
sizes: {n: [1024]}
parameters: {block: [64, 128, 256]}
launch: {block: block, grid: n / block}
arguments: [{name: out, type: float32, count: n, role: output}]
)" + more);
  }

  fs::path out() const { return path() / "out"; }
  SpaceFile space() const { return read_space(path() / "scale.yaml"); }

  /// Made from the files as they are now.
  Record record(const std::string& gpu, int64_t block, int revision = 1) const {
    Record made = sample_record(gpu, block);
    made.definition = space().definition;
    made.fingerprint = rehash_files(made, space().path);
    made.fingerprint.back_to_back = true;
    made.revision = revision;
    return made;
  }
};

}  // namespace autotune::testing
