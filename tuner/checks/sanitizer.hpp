// A race on shared memory, or an access outside it, may change no result here and yet do so on another day.
// Only compute-sanitizer sees those.
#pragma once

#include <list>

#include "base/process.hpp"
#include "base/temporary_folder.hpp"
#include "measure/measurement_queue.hpp"
#include "selection/result_table.hpp"

namespace autotune {

/// Runs variants that use shared memory under racecheck and memcheck, in the background. Nothing may be timed
/// meanwhile.
class SanitizerRun {
 public:
  /// Each variant comes with a tuned size at which it is valid, and runs at small sizes derived from that.
  SanitizerRun(MeasurementQueue& queue, ResultTable& table, const std::map<Config, Size>& variants);

  /// Waits for the tools to end. Gives a failure for each variant in which one found a fault.
  std::vector<Result> failures();
  /// After failures(): why some variants could not be checked. Empty if all were.
  const std::string& obstacle() const { return obstacle_; }

 private:
  struct Tool;
  struct Watch {
    Watch(const Tool& used, std::vector<Config> watched, std::vector<std::string> words)
        : tool(used), configs(std::move(watched)), process(std::move(words)) {}

    const Tool& tool;
    std::vector<Config> configs;
    Process process;
  };

  void start(const Tool& tool, const std::vector<Config>& configs);

  MeasurementQueue& queue_;
  std::map<Config, std::vector<Size>> sizes_;
  fs::path program_;
  std::optional<TemporaryFolder> folder_;
  std::list<Watch> watches_;
  std::string obstacle_;
};

}  // namespace autotune
