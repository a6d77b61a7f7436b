#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/files.hpp"
#include "support/project.hpp"

namespace autotune::testing {

using ::testing::HasSubstr;
using ::testing::Not;

/// The parts of a space that script the worker. See scripted_worker.cpp.
struct Script {
  std::string parameters = "{tile: [1, 2, 3, 4], threads: [32, 64, 128]}";
  std::string sizes = "[4096]";
  /// Fastest with tile 3 and 64 threads.
  std::string time_ns = "10000 + 1000 * (tile - 3) * (tile - 3) + (threads == 64 ? 0 : 500)";
  std::string fault = "0";
  std::string more;
};

/// A project whose `space.yaml` is tuned by the real coordinator, compilers and store, on a scripted GPU.
class ScriptedProject : public Project {
 public:
  static constexpr std::string_view kernel =
      "template <int tile>\n__global__ void kernel(int* out, long long time_ns, long long fault) { *out = "
      "tile; }\n";
  static constexpr const char* record = "out/records/scripted_gpu/space.json";

  explicit ScriptedProject(const Script& script = {}) : Project("scripted") {
    standing_environment = "SCRIPTED_COUNT=measurements";
    write("kernel.cuh", kernel);
    write("measurements", "");
    rewrite(script);
  }

  void rewrite(const Script& script) const {
    write("space.yaml",
          fmt::format(R"(source: kernel.cuh
kernel: kernel<tile>
sizes: {{n: {}}}
parameters: {}
launch: {{block: threads, grid: 1}}
arguments:
  - {{name: out, type: int32, count: 1, role: output}}
  - {{name: time_ns, type: int64, value: "{}"}}
  - {{name: fault, type: int64, value: "{}"}}
{}
)",
                      script.sizes, script.parameters, script.time_ns, script.fault, script.more));
  }

  nlohmann::json tune(const std::string& options = "", const std::string& environment = "") const {
    return json("space.yaml " + options, environment);
  }
  nlohmann::json recorded() const { return nlohmann::json::parse(read(record))["instances"][0]; }
  /// The record and the header.
  std::string shipped() const { return read(record) + read("out/tuned_params.h"); }
  size_t measurements() const { return fs::file_size(path() / "measurements"); }
};

inline nlohmann::json variant(int tile, int threads) { return {{"tile", tile}, {"threads", threads}}; }

inline nlohmann::json winner_of(const nlohmann::json& summary, size_t size = 0) {
  return summary["winners"][size]["parameters"];
}

}  // namespace autotune::testing
