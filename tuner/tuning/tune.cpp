#include "tuning/tune.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "checks/shipped_code.hpp"
#include "compile/toolkit.hpp"
#include "measure/macro_check.hpp"
#include "records/other_gpus.hpp"
#include "records/revision.hpp"
#include "records/staleness.hpp"
#include "space/valid_set.hpp"
#include "tuning/screening.hpp"
#include "tuning/shape_screening.hpp"
#include "tuning/warm_start.hpp"

namespace autotune {
namespace {

std::map<Status, Tally> tally(const Space& space, const ResultTable& result_table) {
  std::map<Status, Tally> tallies;
  for (const auto& [config, measured] : result_table.variants()) {
    const std::optional<size_t> size = measured.representative_size();
    if (!size || !measured.missing_sizes().empty()) continue;
    const Verdict& verdict = *measured.verdict_at(*size);
    Tally& tally = tallies[verdict.status];
    if (tally.variants++ == 0)
      tally.example = {space.describe(config), space.describe_size(space.size_at(*size)), verdict};
  }
  return tallies;
}

void compare_with_baselines(const Space& space, const InstanceRecord& recorded, const TuneOptions& options,
                            Decision& decision, TuningResult& report) {
  std::ranges::copy(withdraw_acceptances(space.title(), decision.measured, decision.record),
                    std::back_inserter(decision.changes));
  const std::vector<Slowdown> found =
      find_regressions(recorded, decision.measured, options.regression_threshold);
  if (options.accepts_regressions) accept_regressions(found, decision.record);
  report.regressions.insert(report.regressions.end(), found.begin(), found.end());
}

/// Tunes the instances of one space in turn, and builds their record.
class SpaceTuner {
 public:
  SpaceTuner(ProcessPools& pools, const SpaceFile& file, const std::vector<Record>& records,
             const TuneOptions& options, const Observer& observer)
      : pools_(pools),
        file_(file),
        records_(records),
        options_(options),
        observer_(observer),
        gpu_(pools.gpu.gpu_info()),
        earlier_(find_record(records, file.name, gpu_.device)),
        report_{.record = {.space = file.name,
                           .gpu = gpu_.device,
                           .space_file = fs::relative(file.path, fs::absolute(options.out)).string(),
                           .definition = file.definition},
                .had_record = earlier_ != nullptr} {}

  TuningResult run() {
    for (const Space& space : file_.instances) tune_instance(space);
    if (earlier_ != nullptr && report_.input_changes.empty())
      keep_unchanged_inputs(*earlier_, file_.path, report_.record);
    report_.record.revision = revision_of(report_.record, earlier_, records_);
    return report_;
  }

 private:
  void tune_instance(const Space& space) {
    ProgressReporter reporter(space.title(), observer_, pools_.phase_timer);
    reporter.enter_phase("start");
    MeasurementQueue queue(pools_, space, default_config(space, gpu_.device));
    const Target& target = queue.target();
    SpaceCompiler& compiler = queue.space_compiler();
    compiler.require_shared_code();
    SpaceInputs inputs(space, compiler.shared_code_inputs(), pools_.compilers.hasher());
    const Study study = start_study(target, compiler, inputs);
    StudyResults study_results(queue, inputs, study, options_.out, options_.fresh, reporter);
    check_macros(space, target.device, target.default_config, compiler, observer_.warn);
    if (!compiler.compilers().checks_shipped_code() && !find_nvcc(space.build.nvcc).path.empty())
      reporter.warn("the code that nvcc builds is neither checked nor timed: " + compiler.compilers().reason);
    queue.watch([&](const std::vector<Result>& results) {
      reporter.show();
      for (const Result& result : results) {
        if (result.code) study_results.note_compiled(result.config, *result.code);
      }
    });

    const Incumbents incumbents(space,
                                earlier_ != nullptr ? earlier_->find_instance(space.instance) : nullptr);
    const std::set<Config> stale = stale_choices(space, report_.record, records_);
    std::vector<Config> obligatory = incumbents.all();
    obligatory.insert(obligatory.end(), stale.begin(), stale.end());
    const WarmStart warm_start = [&]() -> std::vector<PriorTimes> {
      try {
        return gather_prior_times(target, study_results.table(), study, options_.out);
      } catch (const Error& error) {  // another card's file is no reason to stop
        reporter.warn(fmt::format("the search starts without earlier trials: {}", error.what()));
        return {};
      }
    };
    const size_t reused = study_results.table().variants_known();
    screen(queue, study_results, reporter, options_.search, obligatory,
           options_.fresh ? WarmStart() : warm_start);
    std::string disturbance = repeat_disturbed(queue, study_results, reporter);
    if (space.has_shapes()) {
      const std::string at_shapes = screen_shapes(queue, study_results, reporter, options_.search, stale);
      if (disturbance.empty()) disturbance = at_shapes;
    }
    prepare_for_older_builds(queue, study_results.table());
    Decision decision = decide(queue, study_results, reporter, incumbents,
                               unchanged_inputs(incumbents, study_results), options_.search.seed);
    if (decision.disturbance.empty()) decision.disturbance = disturbance;

    reporter.enter_phase("saving");
    report_.record.fingerprint.files.merge(inputs.all_files());
    add_to_record(space, decision, incumbents.record, stale, study_results);
    report_.instances.push_back({decision, tally(space, study_results.table()),
                                 ValidSet(space.with_shapes_as_sizes(), target.device).count_if_quick(),
                                 reused, compiler.compilers()});
  }

  /// Notes in the report what the instance is compiled from, and what has changed since the earlier record.
  Study start_study(const Target& target, const SpaceCompiler& compiler, const SpaceInputs& inputs) {
    const Space& space = target.space;
    const Toolkit& toolkit = compiler.compilers().finals;
    const Fingerprint fingerprint{.files = inputs.common_files(),
                                  .toolkit = toolkit.version,
                                  .driver = gpu_.driver,
                                  .compiler = std::string(name_of(toolkit.compiler)),
                                  .build_options = space.build.recorded_options,
                                  .back_to_back = space.is_timed_back_to_back()};
    Record& record = report_.record;
    record.system_includes = compiler.sources().system_headers(space.source, Compiler::nvcc);
    record.build_folders = space.build.recorded_folders;
    add_to_fingerprint(record.fingerprint, fingerprint);
    if (earlier_ != nullptr) {
      report_.input_changes = changes_since(*earlier_, file_.definition,
                                            with_files_of(*earlier_, record.fingerprint, file_.path));
      report_.had_current_record = report_.input_changes.empty() && !earlier_->is_provisional;
    }
    return {space.name, space.instance, gpu_identifier(gpu_.device.name),
            study_key(space, file_.definition, target.default_config, target.device, fingerprint,
                      toolkit.title() + pools_.compilers.nvrtc().title() + inputs.system_hash())};
  }

  UnchangedInputs unchanged_inputs(const Incumbents& incumbents, StudyResults& study_results) const {
    if (incumbents.record == nullptr) return {};
    return {.inputs = report_.had_current_record,
            .sources = earlier_->has_same_sources(report_.record),
            .dispatch = has_same_dispatch_rules(*earlier_, report_.record) &&
                        has_comparable_times(*earlier_, report_.record),
            .variants = study_results.is_as_last_finished()};
  }

  /// `recorded` is the instance's part of the earlier record, or null.
  void add_to_record(const Space& space, Decision& decision, const InstanceRecord* recorded,
                     const std::set<Config>& stale, StudyResults& study_results) {
    const bool is_trusted = decision.disturbance.empty() && options_.search.shard.count == 1;
    study_results.finish(is_trusted ? decision.measured : std::vector<Winner>());

    std::map<Config, bool> has_failed;
    for (const Config& config : stale)
      has_failed[config] = study_results.table().results_of(config).is_disqualified();
    const bool has_same_sources = recorded != nullptr && earlier_->has_same_sources(report_.record);
    decision.record.failing = failing_choices(space, has_failed, has_same_sources ? recorded : nullptr);
    const bool has_baselines = recorded != nullptr && has_comparable_times(*earlier_, report_.record);
    carry_baselines(has_baselines ? recorded : nullptr, decision.record);
    if (has_baselines && is_trusted) compare_with_baselines(space, *recorded, options_, decision, report_);
    report_.record.is_provisional |= !is_trusted;
    report_.record.instances.push_back(decision.record);
    if (!decision.disturbance.empty()) report_.disturbance = decision.disturbance;
  }

  ProcessPools& pools_;
  const SpaceFile& file_;
  const std::vector<Record>& records_;
  const TuneOptions& options_;
  const Observer& observer_;
  GpuInfo gpu_;
  const Record* earlier_;
  TuningResult report_;
};

}  // namespace

TuningResult tune(ProcessPools& pools, const SpaceFile& file, const std::vector<Record>& records,
                  const TuneOptions& options, const Observer& observer) {
  return SpaceTuner(pools, file, records, options, observer).run();
}

}  // namespace autotune
