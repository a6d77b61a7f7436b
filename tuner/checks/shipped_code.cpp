#include "checks/shipped_code.hpp"

#include <algorithm>
#include <ranges>

#include "checks/size_limits.hpp"
#include "compile/resource_change.hpp"
#include "space/resolve.hpp"

namespace autotune {
namespace {

bool launches_clusters(const Target& target, const Config& config, const Size& size) {
  return std::ranges::any_of(resolve_launch(target.space, config, size, target.device).calls,
                             [](const KernelCall& call) { return volume(call.geometry.cluster) > 1; });
}

/// For each variant, the newest of these architectures for which it fails, or 0.
std::map<Config, int> newest_failures(MeasurementQueue& queue, const SizesByVariant& variants,
                                      std::span<const int> architectures) {
  constexpr int first_with_clusters = 90;
  std::map<Config, int> failures;
  std::vector<Experiment> experiments;
  for (const int architecture : architectures) {
    for (const auto& [config, sizes] : variants) {
      failures.try_emplace(config, 0);
      for (const Size& size : sizes) {
        if (architecture < first_with_clusters && launches_clusters(queue.target(), config, size)) {
          failures[config] = architecture;
        } else {
          experiments.push_back({.config = config,
                                 .size = size,
                                 .sampling = check_sampling,
                                 .is_probe = true,
                                 .virtual_architecture = architecture});
        }
      }
    }
  }
  for (const Result& result : queue.run(experiments)) {
    if (!result.outcome || result.outcome->status != Status::ok)
      failures[result.config] = std::max(failures[result.config], result.virtual_architecture);
  }
  return failures;
}

/// Nearly all variants work for the oldest architecture, and only the others are tried for those in between.
std::map<Config, int> oldest_architectures(MeasurementQueue& queue, const SizesByVariant& variants) {
  std::vector<int> architectures = queue.space_compiler().older_architectures();
  std::map<Config, int> failures;
  if (!architectures.empty()) {
    failures = newest_failures(queue, variants, std::span(architectures).first(1));
    SizesByVariant failed = variants;
    std::erase_if(failed, [&](const auto& variant) { return failures[variant.first] == 0; });
    for (const auto& [config, architecture] :
         newest_failures(queue, failed, std::span(architectures).subspan(1)))
      failures[config] = std::max(failures[config], architecture);
  }
  architectures.push_back(static_cast<int>(queue.target().device.architecture()));
  std::map<Config, int> oldest;
  for (const auto& [config, sizes] : variants)
    oldest[config] = *std::ranges::upper_bound(architectures, failures[config]);
  return oldest;
}

}  // namespace

void prepare_for_older_builds(MeasurementQueue& queue, const ResultTable& table) {
  const Target& target = queue.target();
  constexpr size_t likeliest = 8;
  const std::vector<int> older = queue.space_compiler().older_architectures();
  // If all code came from the cache, so will this.
  if (older.empty() || queue.compile_seconds() == 0 || target.space.has_shapes()) return;
  std::vector<Config> configs{target.default_config};
  for (size_t size = 0; size < target.space.sizes.size(); ++size) {
    const std::vector<RankedVariant> ranking = table.ranking(size);
    for (const RankedVariant& ranked : ranking | std::views::take(likeliest))
      configs.push_back(ranked.config);
  }
  queue.compile_ahead_for_finals(configs, older.front());
}

std::vector<Result> describe_shipped_code(MeasurementQueue& queue, ResultTable& table,
                                          ProgressReporter& reporter, InstanceRecord& record,
                                          const std::vector<ShippedCode>& earlier, bool takes_any_size) {
  const Space& space = queue.target().space;
  SizesByVariant unknown;
  for (ShippedCode& shipped : record.code) {
    if (const auto known = std::ranges::find(earlier, shipped.parameters, &ShippedCode::parameters);
        known != earlier.end()) {
      shipped = {shipped.parameters, known->kernels, known->oldest_architecture, shipped.alignments,
                 known->limits};
      continue;
    }
    std::vector<Size>& sizes = unknown[space.find_config(shipped.parameters).value()];
    for (const Row& row : record.rows) {
      if (row.parameters == shipped.parameters) sizes.push_back(space.find_size(row.size).value());
    }
    if (sizes.empty()) sizes.push_back(space.sizes.back());
  }
  reporter.enter_phase("architectures");
  const std::map<Config, int> oldest = oldest_architectures(queue, unknown);
  reporter.enter_phase("large sizes");
  const LargeSizeFindings large = check_large_sizes(queue, table, unknown, takes_any_size);

  SpaceCompiler& space_compiler = queue.space_compiler();
  const bool was_tried_for_older = !space_compiler.older_architectures().empty();
  for (ShippedCode& shipped : record.code) {
    const Config config = space.find_config(shipped.parameters).value();
    if (!unknown.contains(config)) continue;
    const CompilePool::Result code =
        space_compiler.compile({space_compiler.program(config, space_compiler.final_compiler())}).front();
    shipped.kernels = code->is_ok() ? resources_of_steps(space, *code) : std::vector<Resources>();
    shipped.oldest_architecture = was_tried_for_older ? oldest.at(config) : 0;
    shipped.limits = large.limits.at(config);
  }
  return large.failures;
}

}  // namespace autotune
