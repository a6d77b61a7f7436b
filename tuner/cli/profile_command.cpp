#include <fmt/core.h>

#include <array>
#include <iostream>

#include "analysis/ncu.hpp"
#include "base/environment.hpp"
#include "cli/chosen_variant.hpp"
#include "cli/commands.hpp"
#include "cli/need_gpu.hpp"
#include "cli/table.hpp"
#include "measure/failure_text.hpp"
#include "reader/reader.hpp"
#include "space/valid_set.hpp"

namespace autotune {
namespace {

struct ProfileMetric {
  const char* label;
  const char* name;
  int decimals = 1;
  double scale = 1;
};

constexpr std::array<ProfileMetric, 7> profile_metrics{{
    {"time under ncu (us)", "gpu__time_duration.sum", 2, 1e-3},
    {"SM throughput (%)", "sm__throughput.avg.pct_of_peak_sustained_elapsed"},
    {"DRAM throughput (%)", "dram__throughput.avg.pct_of_peak_sustained_elapsed"},
    {"active warps (%)", "sm__warps_active.avg.pct_of_peak_sustained_active"},
    {"sectors per load request", "l1tex__average_t_sectors_per_request_pipe_lsu_mem_global_op_ld.ratio"},
    {"sectors per store request", "l1tex__average_t_sectors_per_request_pipe_lsu_mem_global_op_st.ratio"},
    {"bank conflicts", "l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum", 0},
}};

/// Ends the worker before it returns, since a GPU in exclusive mode allows only one process.
Device device_to_profile(const Arguments& arguments) {
  ProcessPools pools(arguments.device(), 1, false);
  return need_gpu(pools).device;
}

NcuRequest ncu_request(const Space& space, const Config& config, const Size& size,
                       const Arguments& arguments) {
  NcuRequest request{.command = run_words(fs::absolute(space.file), space.instance, space.describe(config),
                                          space.describe_size(size)),
                     .launches = space.steps.size(),
                     .cold_caches = space.measure.cold_l2};
  request.command.front() = program_path();
  request.command.insert(request.command.end(), {"--out", fs::absolute(arguments.out()).string(), "--device",
                                                 std::to_string(arguments.device())});
  for (const std::string option : {"compile-commands", "cmake-target"}) {
    if (arguments.has(option))
      request.command.insert(request.command.end(), {"--" + option, *arguments.text(option)});
  }
  for (const ProfileMetric& metric : profile_metrics) request.metrics.emplace_back(metric.name);
  return request;
}

struct ProfileColumn {
  std::string heading;
  std::vector<Counters> launches;
};

std::string counters_table(const std::vector<ProfileColumn>& columns, size_t launch,
                           const std::string& corner) {
  std::vector<std::vector<std::string>> rows{{corner}};
  for (const ProfileColumn& column : columns) rows[0].push_back(column.heading);
  for (const ProfileMetric& metric : profile_metrics) {
    std::vector<std::string>& row = rows.emplace_back(1, metric.label);
    for (const auto& [heading, launches] : columns) {
      const bool is_known = launch < launches.size() && launches[launch].contains(metric.name);
      row.push_back(
          is_known ? fmt::format("{:.{}f}", launches[launch].at(metric.name) * metric.scale, metric.decimals)
                   : "-");
    }
  }
  return format_table(rows);
}

}  // namespace

int profile_command(const Arguments& arguments) {
  const SpaceFile file = read_space(arguments.operands.front());
  const Space& space = chosen_instance(file, arguments);
  const fs::path ncu = find_ncu();
  const Device device = device_to_profile(arguments);
  const ChosenVariant variant = chosen_variant(space, device, arguments);

  std::vector<ProfileColumn> columns;
  const auto profile = [&](const char* heading, const Config& config) {
    columns.push_back({heading, profile_with_ncu(ncu, ncu_request(space, config, variant.size, arguments))});
  };
  const bool is_default = variant.config == variant.default_config;
  profile(is_default ? "default" : "this variant", variant.config);
  if (!is_default && is_valid_at(space, variant.default_config, variant.size, device))
    profile("default", variant.default_config);

  std::cout << fmt::format("{}, on {}\n", variant.title, device.name);
  const size_t launches = columns.front().launches.size();
  for (size_t launch = 0; launch < launches; ++launch)
    std::cout << counters_table(columns, launch, launches > 1 ? fmt::format("launch {}", launch + 1) : "");
  if (columns.size() > 1)
    std::cout << fmt::format("The default is {}.\n", to_text(space.describe(variant.default_config)));
  return 0;
}

}  // namespace autotune
