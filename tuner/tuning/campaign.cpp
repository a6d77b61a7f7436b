#include "tuning/campaign.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "space/valid_set.hpp"
#include "tuning/compiler_gap.hpp"
#include "tuning/macro_check.hpp"
#include "tuning/other_cards.hpp"

namespace autotune {
namespace {

Inputs checked_foundations(const Workshop& workshop) {
  workshop.require_foundations();
  return workshop.foundation_inputs();
}

}  // namespace

Campaign::Campaign(Rig& rig, const Space& tuned, const std::string& definition, const fs::path& out,
                   bool fresh, const Observer& observer)
    : space(tuned),
      device(rig.gpu.hello().device),
      memory_bytes(rig.gpu.hello().memory_bytes),
      default_config(autotune::default_config(space, device)),
      lab(rig, space, default_config),
      inputs(space, checked_foundations(lab.workshop()), rig.compilers.hasher()),
      fingerprint{.files = inputs.common_files(),
                  .toolkit = lab.workshop().compilers().finals.version,
                  .driver = rig.gpu.hello().driver,
                  .compiler = std::string(name_of(lab.workshop().final_compiler())),
                  .build_options = space.build.recorded_options},
      valid_variants(ValidSet(space, device).count_if_quick()),
      board(space, device),
      study{space.name, space.instance, gpu_identifier(device.name),
            study_key(space, definition, default_config, device, fingerprint,
                      lab.workshop().compilers().finals.title() + rig.compilers.nvrtc().title() +
                          inputs.system_hash())},
      log(out, rig.gpu.hello().card, study, fresh),
      timesheet(rig.timesheet),
      progress{.title = space.title()},
      rig_(rig),
      observer_(observer) {
  check_macros(space, device, default_config, lab.workshop(), observer.warn);
  log.for_each_stored([&](const Trial& trial) { take_up_trial(board, space, inputs, trial); });
  if (fresh) return;
  try {
    other_cards = read_other_cards(out, rig.gpu.hello().card, study, space, device, inputs);
  } catch (const Error& error) {  // another card's file is no reason to stop
    warn(fmt::format("other cards' trials are left out: {}", error.what()));
  }
  for (const Board& other : other_cards) board.borrow_from(other);
}

void Campaign::enter(const Config& config, size_t size, Verdict verdict) {
  const Board::Sheet& sheet = board.sheet(config);
  if (!verdict.resources && verdict.status != Status::compile_error) verdict.resources = sheet.resources();
  verdict.compiler = lab.workshop().compiler_of(config);
  if (const std::optional<Verdict>& before = sheet.verdicts[size]; before && !sheet.is_borrowed)
    verdict.compiler_gap =
        before->compiler == verdict.compiler ? before->compiler_gap : gap_between(*before, verdict);
  log.put({space.describe(config), space.describe_size(space.sizes[size]), verdict, 0,
           inputs.extra_files_of(config)});
  board.put(config, size, verdict);
}

std::vector<Result> Campaign::poll() {
  observer_.progress(progress);
  std::vector<Result> results = lab.poll();
  for (const Result& result : results) {
    if (result.code && result.code->inputs) inputs.note_compiled(result.config, *result.code->inputs);
    if (result.outcome && result.outcome->setup_failed && space.is_tuned(result.size)) {
      throw_setup_failure(space, result.size, *result.outcome);
    }
  }
  return results;
}

std::vector<Result> Campaign::run(const std::vector<Experiment>& experiments) {
  for (const Experiment& experiment : experiments) lab.submit(experiment);
  std::vector<Result> results;
  while (lab.outstanding() > 0) std::ranges::move(poll(), std::back_inserter(results));
  return results;
}

double Campaign::compile_seconds() const {
  const size_t programs = rig_.compilers.programs_compiled() - programs_before_;
  return programs == 0 ? 0
                       : (rig_.compilers.seconds_on_programs() - compile_seconds_before_) /
                             static_cast<double>(programs);
}

void Campaign::pause(double seconds) { rig_.loop.pause(seconds); }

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
