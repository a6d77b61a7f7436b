// `man_page TEMPLATE OUTPUT` fills in the man page from the tables behind --help, so that the two agree.
#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <iostream>

#include "base/error.hpp"
#include "cli/commands.hpp"

namespace autotune {
namespace {

std::string roff_line(std::string_view text) {
  std::string line = boost::trim_copy(std::string(text));
  boost::replace_all(line, "\\", "\\e");
  boost::replace_all(line, "-", "\\-");
  return "\\&" + line + "\n";
}

std::string command_section(const Command& command) {
  std::string section = fmt::format(".SS autotune {}{}\n{}", command.name == "tune" ? "" : command.name + " ",
                                    command.operands, roff_line(command.summary));
  for (const Option& option : all_options()) {
    // Those that every command takes are in the template.
    if (std::ranges::count(command.options, option.name) == 0) continue;
    const std::string usage =
        fmt::format("--{} {}", option.name, option.value != nullptr ? option.value : "");
    section += ".TP\n.B " + roff_line(usage) + roff_line(option.help);
  }
  return section;
}

}  // namespace
}  // namespace autotune

int main(int count, char** words) try {
  using namespace autotune;
  if (count != 3) throw InputError("usage: man_page TEMPLATE OUTPUT");
  std::string sections;
  for (const Command& command : commands()) sections += command_section(command);
  std::string page = read_file(words[1]);
  boost::replace_all(page, "@COMMANDS@\n", sections);
  boost::replace_all(page, "@VERSION@", AUTOTUNE_VERSION);
  fs::remove(words[2]);  // or an unchanged page would always look out of date to the build
  write_file(words[2], page, Durability::cache);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
