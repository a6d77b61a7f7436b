#include <fmt/core.h>

#include <iostream>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/need_gpu.hpp"
#include "cli/publish.hpp"
#include "cli/summary.hpp"
#include "emit/header.hpp"
#include "space/reader.hpp"
#include "tuning/dry_run.hpp"

namespace autotune {
namespace {

TuneOptions tune_options(const Arguments& arguments) {
  return {.out = arguments.out(),
          .fresh = arguments.has("fresh"),
          .search = {.strategy = arguments.choice("strategy", strategy_names()),
                     .seed = static_cast<uint64_t>(arguments.integer("seed", 0).value_or(0)),
                     .max_variants = arguments.integer("max-variants", 1),
                     .time_limit_seconds = arguments.seconds("time-limit"),
                     .jobs = static_cast<size_t>(arguments.jobs())}};
}

void tune_and_publish(Rig& rig, const SpaceFile& file, const TuneOptions& options,
                      const Arguments& arguments) {
  ProgressDisplay display(arguments.has("quiet"));
  const Hello& gpu = rig.gpu.hello();
  const auto wait_for_other_run = [&] {
    display.show({.title = file.name, .phase = "waiting for another run on this output folder"});
    rig.loop.wait(0);
  };
  // One run to a card, or they would disturb each other; one to a record, or the later would ignore the
  // earlier's winner.
  const fs::path locks = trials_folder(options.out);
  const FileLock card_lock(locks / (gpu.card + ".lock"), wait_for_other_run);
  const FileLock record_lock(locks / fmt::format("{}.{}.lock", gpu_identifier(gpu.device.name), file.name),
                             wait_for_other_run);

  const Stopwatch stopwatch;
  const SpaceReport report = tune(rig, file, read_records(options.out), options, display.observer());
  display.clear();
  const bool may_publish = report.disturbance.empty() || !report.had_record;
  const bool changed = may_publish && publish(options.out, &report.record);

  if (arguments.has("json")) {
    std::cout << summary_json(report, stopwatch.seconds());
  } else {
    std::cout << summary_text(file, report, stopwatch.seconds()) << publication_line(options.out, changed);
  }
  std::cout.flush();
  if (report.disturbance.empty()) return;
  const std::string doubt =
      fmt::format("{}: the times cannot be trusted, since {}; tune again when the GPU is quiet", file.name,
                  report.disturbance);
  if (!may_publish) throw MachineError(doubt + ". The record is left as it was");
  print_warning(doubt);
}

}  // namespace

int tune_command(const Arguments& arguments) {
  const TuneOptions options = tune_options(arguments);
  Rig rig(arguments.device(), arguments.jobs(), options.fresh);
  const std::vector<SpaceFile> files = read_spaces(arguments.operands);
  check_emittable(files);
  read_records(options.out);  // a record that cannot be read is refused before any work is done
  const Hello& gpu = need_gpu(rig);
  for (const SpaceFile& file : files) {
    for (const Space& space : file.instances) const DryRun checked(space, gpu.device);
  }

  // One space's trouble does not cost the others their night.
  int status = 0;
  for (const SpaceFile& file : files) {
    try {
      tune_and_publish(rig, file, options, arguments);
    } catch (const Interrupted&) {
      throw;
    } catch (const Error& error) {
      print_error(error.what());
      status = std::max(status, error.exit_status());
    }
  }
  return status;
}

}  // namespace autotune
