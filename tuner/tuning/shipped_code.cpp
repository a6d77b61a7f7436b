#include "tuning/shipped_code.hpp"

#include <algorithm>
#include <cctype>

#include "compile/resource_change.hpp"
#include "space/code.hpp"
#include "space/resolve.hpp"

namespace autotune {
namespace {

/// The sizes at which each variant is checked.
using SizesByVariant = std::map<Config, std::vector<Size>>;

bool launches_clusters(const Campaign& campaign, const Config& config, const Size& size) {
  return std::ranges::any_of(resolve_launch(campaign.space, config, size, campaign.device).calls,
                             [](const KernelCall& call) { return volume(call.geometry.cluster) > 1; });
}

/// For each variant, the newest of these architectures for which it fails, or 0.
std::map<Config, int> newest_failures(Campaign& campaign, const SizesByVariant& variants,
                                      std::span<const int> architectures) {
  constexpr int first_with_clusters = 90;
  std::map<Config, int> failures;
  std::vector<Experiment> experiments;
  for (const int architecture : architectures) {
    for (const auto& [config, sizes] : variants) {
      failures.try_emplace(config, 0);
      for (const Size& size : sizes) {
        if (architecture < first_with_clusters && launches_clusters(campaign, config, size)) {
          failures[config] = architecture;
        } else {
          experiments.push_back({config, size, {.samples = 1, .timed = false}, false, architecture});
        }
      }
    }
  }
  for (const Result& result : campaign.run(experiments)) {
    if (!result.outcome || result.outcome->status != Status::ok)
      failures[result.config] = std::max(failures[result.config], result.virtual_architecture);
  }
  return failures;
}

/// Nearly all variants work for the oldest architecture, and only the others are tried for those in between.
std::map<Config, int> oldest_architectures(Campaign& campaign, const SizesByVariant& variants) {
  std::vector<int> architectures = older_architectures(campaign);
  std::map<Config, int> failures;
  if (!architectures.empty()) {
    failures = newest_failures(campaign, variants, std::span(architectures).first(1));
    SizesByVariant failed = variants;
    std::erase_if(failed, [&](const auto& variant) { return failures[variant.first] == 0; });
    for (const auto& [config, architecture] :
         newest_failures(campaign, failed, std::span(architectures).subspan(1)))
      failures[config] = std::max(failures[config], architecture);
  }
  architectures.push_back(static_cast<int>(campaign.device.architecture()));
  std::map<Config, int> oldest;
  for (const auto& [config, sizes] : variants)
    oldest[config] = *std::ranges::upper_bound(architectures, failures[config]);
  return oldest;
}

}  // namespace

std::vector<int> older_architectures(Campaign& campaign) {
  const Toolkit& toolkit = campaign.lab.workshop().compilers().finals;
  const bool needs_own_instructions =
      std::isalpha(target_architecture(campaign.space.all_options(), campaign.device).back()) != 0;
  std::vector<int> older;
  if (toolkit.compiler != Compiler::nvcc || campaign.space.has_macros() || needs_own_instructions)
    return older;
  std::ranges::copy_if(toolkit.architectures, std::back_inserter(older),
                       [&](int architecture) { return architecture < campaign.device.architecture(); });
  return older;
}

std::vector<ShippedCode> describe_shipped_code(Campaign& campaign, const InstanceRecord& record,
                                               const std::vector<ShippedCode>& earlier) {
  const Space& space = campaign.space;
  SizesByVariant variants;
  for (const Row& row : record.rows)
    variants[space.find_config(row.parameters).value()].push_back(space.find_size(row.size).value());
  variants.try_emplace(space.find_config(record.default_parameters).value(),
                       std::vector<Size>{space.sizes.back()});

  const auto find_earlier = [&](const Config& config) {
    return std::ranges::find(earlier, space.describe(config), &ShippedCode::parameters);
  };
  SizesByVariant unknown = variants;
  std::erase_if(unknown, [&](const auto& variant) { return find_earlier(variant.first) != earlier.end(); });
  const std::map<Config, int> oldest = oldest_architectures(campaign, unknown);

  Workshop& workshop = campaign.lab.workshop();
  const bool was_tried_for_older = !older_architectures(campaign).empty();
  std::vector<ShippedCode> shipped;
  for (const auto& [config, sizes] : variants) {
    if (!unknown.contains(config)) {
      shipped.push_back(*find_earlier(config));
      continue;
    }
    const CompilePool::Result code =
        workshop.compile({workshop.program(config, workshop.final_compiler())}).front();
    shipped.push_back({space.describe(config),
                       code->is_ok() ? resources_of_steps(space, *code) : std::vector<Resources>(),
                       was_tried_for_older ? oldest.at(config) : 0});
  }
  return shipped;
}

}  // namespace autotune
