#include <fmt/core.h>

#include <iostream>

#include "cli/commands.hpp"
#include "emit/csv.hpp"
#include "space/reader.hpp"
#include "tuning/explain.hpp"

namespace autotune {

int export_command(const Arguments& arguments) {
  arguments.choice("format", {"csv"});
  const SpaceFile file = read_space(arguments.operands.front());
  const size_t trials =
      export_csv(std::cout, arguments.out(), file.name, [&](const Study& study, const Trial& trial) {
        return reproduction(file.path, study.instance, trial.parameters,
                            trial.verdict.failed_at.value_or(trial.size));
      });
  if (trials > 0) return 0;
  throw AnswerIsNo(fmt::format("{} holds no trials of {}; tune it first, or name the folder with --out",
                               arguments.out().string(), file.name));
}

}  // namespace autotune
