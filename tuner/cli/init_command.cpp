#include <fmt/core.h>

#include <iostream>

#include "base/environment.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "init/starter.hpp"

namespace autotune {
namespace {

/// Empty unless this program is installed.
fs::path installed_schema() {
  const fs::path schema = program_path().parent_path().parent_path() / "share/autotune/space.schema.json";
  std::error_code ignored;
  return fs::exists(schema, ignored) ? schema : fs::path();
}

}  // namespace

int init_command(const Arguments& arguments) {
  const fs::path source = arguments.operands.front();
  const StarterSpace space = starter_space(source, arguments.text("kernel"), installed_schema());
  const fs::path path = fs::path(source).replace_extension(".yaml");
  if (fs::exists(fs::symlink_status(path))) {
    throw InputError(Location{path.string()}, "exists already; rename or remove it to get a new one");
  }
  write_file(path, space.text);

  std::cout << fmt::format("Wrote {} for {}.\n", path.string(), space.kernel);
  if (!space.to_do.empty()) std::cout << "Left to fill in:\n";
  for (const std::string& item : space.to_do) std::cout << "  " << item << '\n';
  std::cout << fmt::format("Review the lines marked `guess`, then run: autotune check {}\n",
                           shell_quote(path.string()));
  return 0;
}

}  // namespace autotune
