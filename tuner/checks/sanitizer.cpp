#include "checks/sanitizer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/environment.hpp"
#include "base/frame.hpp"
#include "compile/toolkit.hpp"
#include "selection/nearby_sizes.hpp"
#include "space/resolve.hpp"

namespace autotune {

struct SanitizerRun::Tool {
  std::string_view name;
  std::string_view report;  ///< how its report of a fault begins. Its warnings begin otherwise.
  Status status;
  std::string_view fault;
};

namespace {

bool uses_shared_memory(const Target& target, ResultTable& table, const Config& config, const Size& size) {
  const auto has_dynamic = [](const KernelCall& call) { return call.geometry.shared_bytes > 0; };
  return table.results_of(config).resources().value_or(Resources{}).shared_bytes > 0 ||
         std::ranges::any_of(resolve_launch(target.space, config, size, target.device).calls, has_dynamic);
}

/// racecheck slows a kernel down thousands of times.
std::vector<Size> quick_sizes(MeasurementQueue& queue, const Config& config, const Size& tuned) {
  const Target& target = queue.target();
  constexpr double longest_us = 50;
  const Space& space = target.space;
  std::set<Size> sizes =
      narrow_sizes(tuned, [&](const Size& size) { return can_check(target, config, size); });
  if (tuned.empty()) sizes.insert(tuned);
  std::erase_if(sizes, [&](const Size& size) {
    return queue.default_time_us(tuned) * volume_of(size) / volume_of(tuned) > longest_us ||
           !can_run(space, config, size, target.device);
  });
  return {sizes.begin(), sizes.end()};
}

}  // namespace

SanitizerRun::SanitizerRun(MeasurementQueue& queue, ResultTable& table,
                           const std::map<Config, Size>& variants)
    : queue_(queue), program_(find_toolkit_program("compute-sanitizer")) {
  static constexpr std::array<Tool, 2> tools{
      {{"racecheck", "Error: Race reported", Status::wrong_result,
        "a race on shared memory, so a barrier is missing"},
       {"memcheck", "Invalid __shared__", Status::out_of_bounds, "an access outside its shared memory"}}};
  std::vector<Config> configs;
  for (const auto& variant : variants) {
    const Config& config = variant.first;
    if (!uses_shared_memory(queue.target(), table, config, variant.second)) continue;
    const std::vector<Size> sizes = quick_sizes(queue, config, variant.second);
    if (sizes.empty()) {
      obstacle_ = "the space allows no size that is small enough for it";
      continue;
    }
    configs.push_back(config);
    sizes_[config] = sizes;
  }
  if (configs.empty()) return;
  if (program_.empty()) {
    obstacle_ = "it is neither on the PATH nor in the CUDA toolkit";
    return;
  }
  folder_.emplace();
  for (const Tool& tool : tools) start(tool, configs);
}

void SanitizerRun::start(const Tool& tool, const std::vector<Config>& configs) {
  std::vector<std::string> words{program_,
                                 "--tool",
                                 std::string(tool.name),
                                 "--show-backtrace",
                                 "no",
                                 "--report-api-errors",
                                 "no",
                                 "--max-connections",
                                 "256"};
  std::string requests;
  for (const Config& config : configs) {
    for (const Size& size : sizes_.at(config)) {
      const std::vector<WorkerRequest> for_size = queue_.plain_requests(config, size);
      if (for_size.empty()) obstacle_ = "a row could not be launched at a size that is small enough for it";
      for (const WorkerRequest& request : for_size) {
        requests += frame(encode_request(request));
        const auto* measure = std::get_if<Measure>(&request);
        if (measure == nullptr) continue;
        // The set-ups and the worker's own kernels are not watched.
        for (const KernelCall& call : measure->launch.calls)
          words.insert(words.end(), {"--kernel-name", "kne=" + call.kernel.symbol});
      }
    }
  }
  const fs::path file = folder_->path() / std::to_string(watches_.size());
  write_file(file, requests, Durability::cache);
  words.insert(words.end(), {helper_program("autotune-worker"), std::to_string(queue_.ordinal()), file});
  watches_.emplace_back(tool, configs, words);
}

std::vector<Result> SanitizerRun::failures() {
  std::vector<Result> failures;
  for (Watch& watch : watches_) {
    queue_.wait_while([&] { return !watch.process.status(); }, [](const Result& /*none*/) {});
    const std::string output = watch.process.output();
    if (output.find(watch.tool.report) == std::string::npos) {
      if (output.find(saved_requests_are_done) == std::string::npos)
        obstacle_ = fmt::format("its {} failed, or took over {} s", watch.tool.name, saved_requests_seconds);
    } else if (watch.configs.size() > 1) {
      // A report names only the kernel, which several variants may share.
      for (const Config& config : watch.configs) start(watch.tool, {config});
    } else {
      const Config& config = watch.configs.front();
      failures.push_back(
          {config, sizes_.at(config).back(),
           Outcome{.status = watch.tool.status,
                   .cause =
                       fmt::format("`compute-sanitizer --tool {}` finds {}; it can also watch `autotune run`",
                                   watch.tool.name, watch.tool.fault)}});
    }
  }
  return failures;
}

}  // namespace autotune
