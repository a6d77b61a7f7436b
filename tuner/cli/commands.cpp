#include "cli/commands.hpp"

#include <algorithm>

namespace autotune {

const std::vector<Command>& commands() {
  static const std::vector<Command> all{
      {"tune",
       "SPACE...",
       "tune on the GPU, save the winners, rewrite the header",
       {"out", "device", "jobs", "strategy", "time-limit", "max-variants", "seed", "fresh", "json"},
       tune_command},
      {"check",
       "SPACE...",
       "validate, count and compile; needs no GPU",
       {"compile", "arch", "jobs", "fresh", "json", "out"},
       check_command},
      {"emit", "", "rewrite the header from the records; needs no GPU", {"out"}, emit_command},
      {"run",
       "SPACE",
       "run and check one variant: the winner, or as --set says",
       {"out", "device", "set", "instance", "fresh"},
       run_command},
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
  };
  return all;
}

const Command* find_command(const std::string& name) {
  const auto found = std::ranges::find(commands(), name, &Command::name);
  return found == commands().end() ? nullptr : &*found;
}

}  // namespace autotune
