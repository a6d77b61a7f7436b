#include "tuning/tune.hpp"

#include <algorithm>

#include "store/staleness.hpp"
#include "trial/settings_json.hpp"
#include "tuning/screening.hpp"
#include "tuning/warm_start.hpp"

namespace autotune {
namespace {

std::map<Status, Tally> tally(const Space& space, const Board& board) {
  std::map<Status, Tally> tallies;
  for (const auto& [config, sheet] : board.sheets()) {
    const std::optional<size_t> size = sheet.telling_size();
    if (!size || !sheet.missing_sizes().empty()) continue;
    const Verdict& verdict = *sheet.verdicts[*size];
    Tally& tally = tallies[verdict.status];
    if (tally.variants++ == 0)
      tally.example = {space.describe(config), space.describe_size(space.sizes[*size]), verdict};
  }
  return tallies;
}

OrderedJson dispatch_rules(const std::string& definition) {
  return OrderedJson::parse(definition)["dispatch"];
}

int revision_of(const SpaceFile& file, const std::vector<Record>& records) {
  int revision = 1;
  for (const Record& record : records) {
    if (record.space == file.name) revision = std::max(revision, record.next_revision(file.definition));
  }
  return revision;
}

}  // namespace

SpaceReport tune(Rig& rig, const SpaceFile& file, const std::vector<Record>& records,
                 const TuneOptions& options, const Observer& observer) {
  const Hello& gpu = rig.gpu.hello();
  const Record* earlier = find_record(records, file.name, gpu.device);
  SpaceReport report{.record = {.space = file.name,
                                .gpu = gpu.device,
                                .revision = revision_of(file, records),
                                .space_file = fs::relative(file.path, fs::absolute(options.out)).string(),
                                .definition = file.definition},
                     .had_record = earlier != nullptr};
  for (const Space& space : file.instances) {
    rig.timesheet.enter("start");
    Campaign campaign(rig, space, file.definition, options.out, options.fresh, observer);
    report.record.fingerprint = campaign.fingerprint;
    report.record.system_includes = campaign.lab.workshop().sources().files().system_includes();
    const InstanceRecord* recorded = earlier != nullptr ? earlier->find_instance(space.instance) : nullptr;
    const Incumbents incumbents(space, recorded);
    if (earlier != nullptr) {
      report.input_changes = changes_since(*earlier, file.definition, campaign.fingerprint);
      report.had_current_record = report.input_changes.empty() && !earlier->is_provisional;
    }

    const size_t reused = campaign.board.variants_known();
    const WarmStart warm_start = [&] { return gather_hearsay(campaign, options.out); };
    screen(campaign, options.search, incumbents.all(), options.fresh ? WarmStart() : warm_start);
    repeat_disturbed(campaign);
    Continuity same;
    if (incumbents.record != nullptr) {
      same = {.inputs = report.had_current_record,
              .dispatch = dispatch_rules(earlier->definition) == dispatch_rules(file.definition),
              .variants = campaign.board.variants_tried() == campaign.log.variants_when_finished()};
    }
    Decision decision = decide(campaign, incumbents, same, options.search.seed);
    rig.timesheet.enter("saving");
    const bool is_trusted = campaign.disturbance.empty() && options.search.shard.count == 1;
    campaign.log.finish(campaign.board.variants_tried(),
                        is_trusted ? decision.measured : std::vector<Winner>());

    carry_baselines(recorded, decision.record);
    if (recorded != nullptr && is_trusted) {
      const std::vector<Slowdown> found =
          find_regressions(*recorded, decision.measured, options.regression_threshold);
      if (options.accepts_regressions) accept_regressions(found, decision.record);
      report.regressions.insert(report.regressions.end(), found.begin(), found.end());
    }
    report.record.is_provisional |= !is_trusted;
    report.instances.push_back({decision, tally(space, campaign.board), campaign.valid_variants, reused});
    report.record.instances.push_back(decision.record);
    if (!campaign.disturbance.empty()) report.disturbance = campaign.disturbance;
  }
  return report;
}

}  // namespace autotune
