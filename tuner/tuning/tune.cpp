#include "tuning/tune.hpp"

#include <algorithm>

#include "compile/toolkit.hpp"
#include "records/staleness.hpp"
#include "trial/settings_json.hpp"
#include "tuning/screening.hpp"
#include "tuning/shipped_code.hpp"
#include "tuning/stale_choices.hpp"
#include "tuning/warm_start.hpp"

namespace autotune {
namespace {

std::map<Status, Tally> tally(const Space& space, const ResultTable& result_table) {
  std::map<Status, Tally> tallies;
  for (const auto& [config, measured] : result_table.variants()) {
    const std::optional<size_t> size = measured.representative_size();
    if (!size || !measured.missing_sizes().empty()) continue;
    const Verdict& verdict = *measured.verdicts[*size];
    Tally& tally = tallies[verdict.status];
    if (tally.variants++ == 0)
      tally.example = {space.describe(config), space.describe_size(space.sizes[*size]), verdict};
  }
  return tallies;
}

/// Instances may read different files. If any lacks nvcc, the record says so.
void add_to_fingerprint(Fingerprint& all, const Fingerprint& instance) {
  FileHashes files = all.files;
  files.insert(instance.files.begin(), instance.files.end());
  if (all.compiler != name_of(Compiler::nvrtc)) all = instance;
  all.files = std::move(files);
}

/// The fingerprint, with the present hashes of the other files that a record lists.
Fingerprint with_files_of(const Record& record, Fingerprint fingerprint, const fs::path& space_file) {
  fingerprint.files.merge(rehash_files(record, space_file).files);
  return fingerprint;
}

/// Puts what an instance was compiled from into the new record, and compares that with the earlier record, if
/// any.
void note_inputs(Campaign& campaign, const SpaceFile& file, const Record* earlier, SpaceReport& report) {
  const Space& space = campaign.space;
  const SpaceCompiler& space_compiler = campaign.queue.space_compiler();
  if (!space_compiler.compilers().checks_shipped_code() && !find_nvcc(space.build.nvcc).path.empty())
    campaign.warn("the code that nvcc builds is neither checked nor timed: " +
                  space_compiler.compilers().reason);
  report.record.system_includes = space_compiler.sources().system_headers(space.source, Compiler::nvcc);
  report.record.build_folders = space.build.recorded_folders;
  add_to_fingerprint(report.record.fingerprint, campaign.fingerprint);
  if (earlier == nullptr) return;
  report.input_changes =
      changes_since(*earlier, file.definition, with_files_of(*earlier, report.record.fingerprint, file.path));
  report.had_current_record = report.input_changes.empty() && !earlier->is_provisional;
}

/// Keeps a night on which no input has changed from changing the record.
void keep_unchanged_inputs(const Record& earlier, const SpaceFile& file, Record& record) {
  // A search may not meet every variant every night, and the files of those that it left out still count.
  record.fingerprint = with_files_of(earlier, record.fingerprint, file.path);
  // Folders that hold none of the files make no difference.
  if (record.fingerprint.files == earlier.fingerprint.files) record.build_folders = earlier.build_folders;
}

void compare_with_baselines(const Space& space, const InstanceRecord& recorded, const TuneOptions& options,
                            Decision& decision, SpaceReport& report) {
  std::ranges::copy(withdraw_acceptances(space.title(), decision.measured, decision.record),
                    std::back_inserter(decision.changes));
  const std::vector<Slowdown> found =
      find_regressions(recorded, decision.measured, options.regression_threshold);
  if (options.accepts_regressions) accept_regressions(found, decision.record);
  report.regressions.insert(report.regressions.end(), found.begin(), found.end());
}

OrderedJson dispatch_rules(const std::string& definition) {
  return OrderedJson::parse(definition)["dispatch"];
}

int revision_of(const Record& record, const Record* earlier, const std::vector<Record>& records) {
  // Only once, or machines that see the space at different paths would outbid each other every night.
  const bool has_new_path = earlier == nullptr || earlier->space_file != record.space_file;
  // The same goes for a build's options, of which the generated rules have the newest record's.
  const bool has_new_options =
      earlier == nullptr || earlier->fingerprint.build_options != record.fingerprint.build_options;
  int revision = 1;
  for (const Record& other : records) {
    // A record that stands need not catch up with another of the same sources.
    if (!has_new_path && !has_new_options && &other != earlier && earlier->has_same_sources(record) &&
        other.has_same_sources(record))
      continue;
    const bool has_moved =
        (has_new_path && other.space_file != record.space_file) ||
        (has_new_options && other.fingerprint.build_options != record.fingerprint.build_options);
    revision = std::max(revision, has_moved ? other.revision + 1 : other.next_revision(record));
  }
  return revision;
}

}  // namespace

SpaceReport tune(ProcessPools& pools, const SpaceFile& file, const std::vector<Record>& records,
                 const TuneOptions& options, const Observer& observer) {
  const GpuInfo& gpu = pools.gpu.gpu_info();
  const Record* earlier = find_record(records, file.name, gpu.device);
  SpaceReport report{.record = {.space = file.name,
                                .gpu = gpu.device,
                                .space_file = fs::relative(file.path, fs::absolute(options.out)).string(),
                                .definition = file.definition},
                     .had_record = earlier != nullptr};
  for (const Space& space : file.instances) {
    pools.phase_timer.enter("start");
    Campaign campaign(pools, space, file.definition, options.out, options.fresh, observer);
    note_inputs(campaign, file, earlier, report);
    const InstanceRecord* recorded = earlier != nullptr ? earlier->find_instance(space.instance) : nullptr;
    const Incumbents incumbents(space, recorded);

    const size_t reused = campaign.result_table.variants_known();
    const WarmStart warm_start = [&] { return gather_prior_times(campaign, options.out); };
    const std::set<Config> stale = stale_choices(space, report.record, records);
    std::vector<Config> obligatory = incumbents.all();
    obligatory.insert(obligatory.end(), stale.begin(), stale.end());
    screen(campaign, options.search, obligatory, options.fresh ? WarmStart() : warm_start);
    repeat_disturbed(campaign);
    prepare_for_older_builds(campaign);
    UnchangedInputs same;
    if (incumbents.record != nullptr) {
      same = {.inputs = report.had_current_record,
              .sources = earlier->has_same_sources(report.record),
              .dispatch = dispatch_rules(earlier->definition) == dispatch_rules(file.definition),
              .variants = campaign.result_table.variants_tried() == campaign.log.variants_when_finished()};
    }
    Decision decision = decide(campaign, incumbents, same, options.search.seed);
    report.record.fingerprint.files.merge(campaign.inputs.all_files());
    pools.phase_timer.enter("saving");
    const bool is_trusted = campaign.disturbance.empty() && options.search.shard.count == 1;
    campaign.log.finish(campaign.result_table.variants_tried(),
                        is_trusted ? decision.measured : std::vector<Winner>());

    const bool has_same_sources = recorded != nullptr && earlier->has_same_sources(report.record);
    decision.record.failing = failing_among(stale, campaign, has_same_sources ? recorded : nullptr);
    // One compiler's times are no baseline for the other's.
    const bool has_baselines =
        recorded != nullptr && earlier->fingerprint.compiler_name() == report.record.fingerprint.compiler;
    carry_baselines(has_baselines ? recorded : nullptr, decision.record);
    if (has_baselines && is_trusted) compare_with_baselines(space, *recorded, options, decision, report);
    report.record.is_provisional |= !is_trusted;
    report.instances.push_back({decision, tally(space, campaign.result_table), campaign.valid_variants,
                                reused, campaign.queue.space_compiler().compilers()});
    report.record.instances.push_back(decision.record);
    if (!campaign.disturbance.empty()) report.disturbance = campaign.disturbance;
  }
  if (earlier != nullptr && report.input_changes.empty())
    keep_unchanged_inputs(*earlier, file, report.record);
  report.record.revision = revision_of(report.record, earlier, records);
  return report;
}

}  // namespace autotune
