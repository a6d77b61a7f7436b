#include "cli/commands.hpp"

#include <algorithm>

namespace autotune {

const std::vector<Command>& commands() {
  static const std::vector<Command> all{
      {"tune",
       "SPACE...",
       "tune on the GPU, save the winners, rewrite the header",
       {"out", "device", "jobs", "strategy", "time-limit", "max-variants", "seed", "fresh", "shard",
        "no-record", "fail-on-regression", "accept-regression", "json", "verbose", "compile-commands",
        "cmake-target"},
       tune_command},
      {"check",
       "SPACE...",
       "validate, count and compile; needs no GPU",
       {"compile", "arch", "jobs", "fresh", "json", "out", "compile-commands", "cmake-target"},
       check_command},
      {"emit", "", "rewrite the header from the records; needs no GPU", {"out"}, emit_command},
      {"status",
       "SPACE...",
       "say whether each GPU's record is current; needs no GPU",
       {"out", "json", "compile-commands", "cmake-target"},
       status_command},
      {"run",
       "SPACE",
       "run and check one variant: the winner, or as --set says",
       {"out", "device", "set", "instance", "fresh", "dump", "compile-commands", "cmake-target"},
       run_command},
      {"profile",
       "SPACE",
       "explain one variant with Nsight Compute's counters",
       {"out", "device", "set", "instance", "compile-commands", "cmake-target"},
       profile_command},
      {"report", "", "write report.html; needs no GPU", {"out"}, report_command},
      {"export", "SPACE", "print every trial; needs no GPU", {"out", "format"}, export_command},
      {"init",
       "FILE.cu",
       "write a starter space from a kernel's signature; needs no GPU",
       {"kernel"},
       init_command},
      {"import", "T1.json", "print a T1 file as a space; needs no GPU", {}, import_command},
      {"replay",
       "RECORDING",
       "run the search on a fully measured space; needs no GPU",
       {"strategy", "max-variants", "seed", "batch", "prior", "json"},
       replay_command},
      {"merge", "DIR...", "gather other output folders into this one; needs no GPU", {"out"}, merge_command},
      {"fleet",
       "SPACE...",
       "retune on a Slurm cluster, then merge",
       {"out", "gpus", "shards", "sbatch", "dry-run", "jobs", "strategy", "time-limit", "max-variants",
        "seed", "fresh", "fail-on-regression", "accept-regression", "verbose", "compile-commands",
        "cmake-target"},
       fleet_command},
  };
  return all;
}

const Command* find_command(const std::string& name) {
  const auto found = std::ranges::find(commands(), name, &Command::name);
  return found == commands().end() ? nullptr : &*found;
}

}  // namespace autotune
