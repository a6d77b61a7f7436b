#include <fmt/core.h>

#include <iostream>

#include "cli/commands.hpp"
#include "measure/failure_text.hpp"
#include "report/report.hpp"

namespace autotune {

int report_command(const Arguments& arguments) {
  const fs::path out = arguments.out();
  const std::vector<Record> records = read_records(out);
  if (records.empty()) {
    throw InputError(
        fmt::format("{} holds no records; tune a space first, or name the folder with --out", out.string()));
  }
  std::map<std::string, fs::path> space_files;
  for (const Record& record : records)
    space_files[record.space] = fs::proximate(fs::absolute(out) / record.space_file);
  const auto reproduce = [&](const Study& study, const Trial& trial) {
    return reproduction(space_files.at(study.space), study.instance, trial.parameters, trial.failing_size());
  };
  const fs::path page = out / "report.html";
  write_file(page, report_page(out, records, reproduce));
  std::cout << fmt::format("Wrote {}\n", page.string());
  return 0;
}

}  // namespace autotune
