// `man_page TEMPLATE OUTPUT` fills in the man page from the tables behind --help, so that the two agree.
#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <iostream>

#include "base/error.hpp"
#include "base/text.hpp"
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
  const std::string help = help_text(command.name);
  std::string section = fmt::format(".SS autotune {}{}\n{}", command.name == "tune" ? "" : command.name + " ",
                                    command.operands, roff_line(command.summary));
  bool is_in_option = false;
  for (const std::string_view line : lines_of(help)) {
    if (line.starts_with("  -")) {
      const size_t gap = std::min(line.find("  ", 2), line.size());
      const std::string name(line.substr(4, std::min(line.find(' ', 4), line.size()) - 4));
      // Those that every command takes are in the template.
      is_in_option = std::ranges::count(command.options, name) > 0;
      if (is_in_option) section += ".TP\n.B " + roff_line(line.substr(0, gap)) + roff_line(line.substr(gap));
    } else if (is_in_option && line.starts_with("   ")) {
      section += roff_line(line);
    }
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
