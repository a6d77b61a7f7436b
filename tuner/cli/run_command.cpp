#include <fmt/core.h>

#include <algorithm>
#include <iostream>

#include "checks/pointer_checks.hpp"
#include "cli/build_settings.hpp"
#include "cli/chosen_variant.hpp"
#include "cli/commands.hpp"
#include "cli/need_gpu.hpp"
#include "codegen/stand_in_launchers.hpp"
#include "compile/dump.hpp"
#include "measure/failure_text.hpp"
#include "reader/reader.hpp"

namespace autotune {
namespace {

Result run_checked(MeasurementQueue& queue, const Space& space, const Device& device,
                   const ChosenVariant& variant) {
  // The default's run sets the deadline, and shows how much of the outputs the reference should write.
  const Size& tuned_size = space.is_tuned(variant.size) ? variant.size : space.sizes.back();
  if (variant.config != variant.default_config || !space.is_tuned(variant.size))
    queue.run_alone({variant.default_config, tuned_size, {.timed = false}});
  Result result = queue.run_alone(
      {variant.config, variant.size, {.samples = 20, .check_every_launch = true, .timed = false}});
  if (result.outcome.value().status != Status::ok) return result;
  result = queue.run_alone({variant.config, variant.size, stress_sampling});
  if (result.outcome.value().status != Status::ok) return result;
  if (const auto stray =
          check_pointers(queue, space, device, variant.config, {variant.size}, false).stray_access)
    result.outcome = stray->second;
  return result;
}

void dump_variant(ProcessPools& pools, MeasurementQueue& queue, const Space& space, const Config& config,
                  const fs::path& folder) {
  // With ".variant", --dump . cannot replace a source that is named after its space.
  const std::string stem = space.name + (space.instance.empty() ? "" : "." + space.instance) + ".variant";
  for (const fs::path& file : dump_program(
           pools.compilers, queue.space_compiler().program(config, queue.space_compiler().final_compiler()),
           folder / stem))
    std::cout << fmt::format("Wrote {}\n", file.string());
}

}  // namespace

int run_command(const Arguments& arguments) {
  ProcessPools pools(arguments.device(), arguments.jobs(), arguments.has("fresh"));
  std::vector<SpaceFile> files{read_space(arguments.operands.front())};
  const Space& space = chosen_instance(files.front(), arguments);
  const GpuInfo gpu = need_gpu(pools);
  load_build_settings(files, arguments, gpu.device);
  pools.compilers.set_launcher_writer(stand_in_launchers(arguments.out(), files, gpu.device));
  const ChosenVariant variant = chosen_variant(space, gpu.device, arguments);

  MeasurementQueue queue(pools, space, variant.default_config);
  if (const auto folder = arguments.text("dump")) dump_variant(pools, queue, space, variant.config, *folder);
  queue.space_compiler().require_shared_code();
  queue.space_compiler().end_search();  // so that the variant runs as it would ship
  const bool is_plain = !gpu.tool.empty();
  const Result result = is_plain
                            ? queue.run_alone({variant.config, variant.size, {.purpose = Purpose::plain}})
                            : run_checked(queue, space, gpu.device, variant);
  if (is_plain) pools.gpu.dismiss();
  const Outcome& outcome = result.outcome.value();
  std::cerr << result.printed;
  if (outcome.setup_failed) throw_setup_failure(space, variant.size, outcome);
  if (is_plain && outcome.status == Status::ok) {
    std::cout << fmt::format("{}: launched once for {}; its results were not checked\n", variant.title,
                             gpu.tool);
  } else {
    std::cout << fmt::format("{}: {}{}\n", variant.title, name_of(outcome.status),
                             outcome.cause.empty() ? "" : ": " + outcome.cause);
  }
  return outcome.status == Status::ok ? 0 : 1;
}

}  // namespace autotune
