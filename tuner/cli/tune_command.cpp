#include <fmt/core.h>

#include <iostream>
#include <regex>

#include "cli/build_settings.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/fleet_options.hpp"
#include "cli/need_gpu.hpp"
#include "cli/publisher.hpp"
#include "cli/summary.hpp"
#include "cli/time_summary.hpp"
#include "codegen/stand_in_launchers.hpp"
#include "fleet/all_devices.hpp"
#include "measure/dry_run.hpp"
#include "reader/reader.hpp"

namespace autotune {
namespace {

Shard shard_of(const Arguments& arguments) {
  const std::string text = arguments.text("shard").value_or("1/1");
  std::smatch parts;
  if (!std::regex_match(text, parts, std::regex(R"(([1-9]\d{0,5})/([1-9]\d{0,5}))")) ||
      std::stoul(parts[1]) > std::stoul(parts[2])) {
    throw InputError(fmt::format("--shard takes I/N with I from 1 to N, such as 2/4, not '{}'", text));
  }
  return {std::stoul(parts[1]) - 1, std::stoul(parts[2])};
}

TuneOptions tune_options(const Arguments& arguments) {
  TuneOptions options{.out = arguments.out(),
                      .fresh = arguments.has("fresh"),
                      .search = {.strategy = arguments.choice("strategy", strategy_names()),
                                 .seed = static_cast<uint64_t>(arguments.integer("seed", 0).value_or(0)),
                                 .max_variants = arguments.integer("max-variants", 0),
                                 .time_limit_seconds = arguments.seconds("time-limit"),
                                 .jobs = static_cast<size_t>(arguments.jobs()),
                                 .shard = shard_of(arguments)},
                      .accepts_regressions = arguments.has("accept-regression")};
  options.regression_threshold =
      std::min(options.regression_threshold, arguments.percentage("fail-on-regression").value_or(1));
  return options;
}

/// Ends the command if the run was disturbed, or has regressed further than it may.
void report_disturbance_and_regressions(const TuningResult& report, const Arguments& arguments) {
  const std::string& name = report.record.space;
  if (!report.disturbance.empty()) {
    const std::string message =
        fmt::format("{}: the times cannot be trusted, since {}; tune again when the GPU is quiet", name,
                    report.disturbance);
    if (report.had_record) throw MachineError(message + ". The record is left as it was");
    print_warning(message);
  }
  if (report.regressions.empty()) return;
  const bool is_accepted = arguments.has("accept-regression");
  const double allowed = arguments.percentage("fail-on-regression").value_or(HUGE_VAL);
  const std::string text = regression_text(report, is_accepted);
  if (!is_accepted && std::ranges::any_of(report.regressions, [&](const Slowdown& regression) {
        return regression.fraction() > allowed;
      }))
    throw AnswerIsNo(text);
  print_warning(text);
}

void tune_and_publish(ProcessPools& pools, Publisher& publisher, const SpaceFile& file,
                      const TuneOptions& options, const Arguments& arguments) {
  ProgressDisplay display(arguments.has("quiet"));
  const GpuInfo& gpu = pools.gpu.gpu_info();
  const auto wait_for_other_run = [&] {
    display.show({.title = file.name, .phase = "waiting for another run on this output folder"});
    pools.loop.wait(0);
  };
  // Only one run may use a card at a time, or they would disturb each other's times. Only one may work on a
  // record, or the later run would ignore the winner of the earlier.
  const FileLock card_lock =
      lock_card(options.out, gpu.card, [&](const std::string& /*card*/) { wait_for_other_run(); });
  const bool is_recorded = !arguments.has("no-record");
  std::optional<FileLock> record_lock;
  if (is_recorded)
    record_lock.emplace(
        trials_folder(options.out) / fmt::format("{}.{}.lock", gpu_identifier(gpu.device.name), file.name),
        wait_for_other_run);

  const TuningResult report =
      tune(pools, file, read_records(options.out, file.name), options, display.observer());
  display.clear();
  const bool is_published = is_recorded && may_publish({.is_provisional = report.record.is_provisional,
                                                        .is_disturbed = !report.disturbance.empty(),
                                                        .has_earlier = report.had_record,
                                                        .is_earlier_current = report.had_current_record});
  const bool changed = is_published && publisher.publish(report.record);

  const std::vector<Phase> phases = pools.phase_timer.take_phases();
  if (arguments.has("json")) {
    std::cout << summary_json(report, phases);
  } else {
    std::cout << summary_text(file, report, total_of(phases).seconds)
              << (arguments.has("verbose") ? time_table(phases) : "")
              << (is_published ? change_text(report) : "")
              << (is_recorded ? publication_line(options.out, changed) : "Stored the trials\n");
  }
  std::cout.flush();
  report_disturbance_and_regressions(report, arguments);
}

}  // namespace

int tune_command(const Arguments& arguments) {
  const TuneOptions options = tune_options(arguments);
  if (arguments.text("device") == "all") {
    if (arguments.has("shard"))
      throw InputError(
          "--device all makes shards of its own; with --shard, give each card a shard and a --device");
    ProgressDisplay display(arguments.has("quiet"));
    return tune_on_all_devices(tune_commands_for(arguments), options.out, options.search.jobs,
                               console_messages(display));
  }
  ProcessPools pools(arguments.device(), arguments.jobs(), options.fresh);
  std::vector<SpaceFile> files = read_spaces(arguments.operands);
  check_publishable(options.out, files);
  const GpuInfo& gpu = need_gpu(pools);
  load_build_settings(files, arguments, gpu.device);
  pools.compilers.set_launcher_writer(stand_in_launchers(options.out, files, gpu.device));
  for (const SpaceFile& file : files) {
    for (const Space& space : file.instances) const DryRun checked(space, gpu.device);
  }

  // An error in one space does not stop the others from being tuned.
  int status = 0;
  Publisher publisher = publisher_for(options.out);
  for (const SpaceFile& file : files) {
    try {
      tune_and_publish(pools, publisher, file, options, arguments);
    } catch (const Interrupted&) {
      throw;
    } catch (const Error& error) {
      pools.phase_timer.take_phases();
      print_error(error.what());
      status = std::max(status, error.exit_status());
    }
  }
  return status;
}

}  // namespace autotune
