#include "tuning/campaign.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "measure/macro_check.hpp"
#include "selection/compiler_gap.hpp"
#include "space/valid_set.hpp"
#include "tuning/other_cards.hpp"

namespace autotune {
namespace {

Inputs checked_shared_code(const SpaceCompiler& space_compiler) {
  space_compiler.require_shared_code();
  return space_compiler.shared_code_inputs();
}

}  // namespace

Campaign::Campaign(ProcessPools& pools, const Space& tuned, const std::string& definition,
                   const fs::path& out, bool fresh, const Observer& observer)
    : space(tuned),
      device(pools.gpu.gpu_info().device),
      memory_bytes(pools.gpu.gpu_info().memory_bytes),
      default_config(autotune::default_config(space, device)),
      queue(pools, space, default_config),
      inputs(space, checked_shared_code(queue.space_compiler()), pools.compilers.hasher()),
      fingerprint{.files = inputs.common_files(),
                  .toolkit = queue.space_compiler().compilers().finals.version,
                  .driver = pools.gpu.gpu_info().driver,
                  .compiler = std::string(name_of(queue.space_compiler().final_compiler())),
                  .build_options = space.build.recorded_options},
      valid_variants(ValidSet(space, device).count_if_quick()),
      result_table(space, device),
      study{space.name, space.instance, gpu_identifier(device.name),
            study_key(space, definition, default_config, device, fingerprint,
                      queue.space_compiler().compilers().finals.title() + pools.compilers.nvrtc().title() +
                          inputs.system_hash())},
      log(out, pools.gpu.gpu_info().card, study, fresh),
      phase_timer(pools.phase_timer),
      progress{.title = space.title()},
      pools_(pools),
      observer_(observer) {
  check_macros(space, device, default_config, queue.space_compiler(), observer.warn);
  log.for_each_stored([&](const Trial& trial) { take_up_trial(result_table, space, inputs, trial); });
  if (fresh) return;
  try {
    other_cards = read_other_cards(out, pools.gpu.gpu_info().card, study, space, device, inputs);
  } catch (const Error& error) {  // another card's file is no reason to stop
    warn(fmt::format("other cards' trials are left out: {}", error.what()));
  }
  for (const ResultTable& other : other_cards) result_table.borrow_from(other);
}

void Campaign::enter(const Config& config, size_t size, Verdict verdict) {
  const ResultTable::VariantResults& measured = result_table.results_of(config);
  if (!verdict.resources && verdict.status != Status::compile_error) verdict.resources = measured.resources();
  verdict.compiler = queue.space_compiler().compiler_of(config);
  if (const std::optional<Verdict>& before = measured.verdicts[size]; before && !measured.is_borrowed)
    verdict.compiler_gap =
        before->compiler == verdict.compiler ? before->compiler_gap : gap_between(*before, verdict);
  log.put({space.describe(config), space.describe_size(space.sizes[size]), verdict, 0,
           inputs.extra_files_of(config)});
  result_table.put(config, size, verdict);
}

std::vector<Result> Campaign::poll() {
  observer_.progress(progress);
  std::vector<Result> results = queue.poll();
  for (const Result& result : results) {
    if (result.code && result.code->inputs) inputs.note_compiled(result.config, *result.code->inputs);
    if (result.outcome && result.outcome->setup_failed && space.is_tuned(result.size)) {
      throw_setup_failure(space, result.size, *result.outcome);
    }
  }
  return results;
}

std::vector<Result> Campaign::run(const std::vector<Experiment>& experiments) {
  for (const Experiment& experiment : experiments) queue.submit(experiment);
  std::vector<Result> results;
  while (queue.outstanding() > 0) std::ranges::move(poll(), std::back_inserter(results));
  return results;
}

double Campaign::compile_seconds() const {
  const size_t programs = pools_.compilers.programs_compiled() - programs_before_;
  return programs == 0 ? 0
                       : (pools_.compilers.seconds_on_programs() - compile_seconds_before_) /
                             static_cast<double>(programs);
}

void Campaign::pause(double seconds) { pools_.loop.pause(seconds); }

void Campaign::warn(const std::string& message) {
  if (warnings_.insert(message).second) observer_.warn(fmt::format("{}: {}", space.title(), message));
}

Verdict verdict_of(const Outcome& outcome) {
  return {.status = outcome.status,
          .cause = outcome.cause,
          .time = estimate(outcome.samples_us),
          .disturbed = !outcome.disturbance.empty()};
}

Verdict verdict_of(const Result& result) {
  Verdict verdict = verdict_of(result.outcome.value());
  if (!result.code || result.code->status != Status::ok) return verdict;
  Resources& most = verdict.resources.emplace();
  for (const CompiledKernel& kernel : result.code->kernels) {
    const Resources& own = kernel.resources;
    most = {std::max(most.registers, own.registers), std::max(most.spill_bytes, own.spill_bytes),
            std::max(most.shared_bytes, own.shared_bytes)};
  }
  return verdict;
}

}  // namespace autotune
