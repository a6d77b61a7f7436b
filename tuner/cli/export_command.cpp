#include <fmt/core.h>

#include <iostream>

#include "cli/commands.hpp"
#include "measure/failure_text.hpp"
#include "reader/reader.hpp"
#include "report/csv.hpp"
#include "report/t4.hpp"

namespace autotune {

int export_command(const Arguments& arguments) {
  const bool as_t4 = arguments.choice("format", {"csv", "t4"}) == "t4";
  const SpaceFile file = read_space(arguments.operands.front(), ReadFor::counting);
  const auto reproduce = [&](const Study& study, const Trial& trial) {
    return reproduction(file.path, study.instance, trial.parameters, trial.failing_size());
  };
  const size_t trials = as_t4 ? export_t4(std::cout, arguments.out(), file.name)
                              : export_csv(std::cout, arguments.out(), file.name, reproduce);
  if (trials > 0) return 0;
  throw AnswerIsNo(fmt::format("{} holds no trials of {}; tune it first, or name the folder with --out",
                               arguments.out().string(), file.name));
}

}  // namespace autotune
