#pragma once

#include <string>
#include <vector>

#include "cli/arguments.hpp"

namespace autotune {

/// One subcommand, such as `check`.
struct Command {
  std::string name;
  std::string operands;  ///< none, one, or with "..." one or more
  std::string summary;
  std::vector<std::string> options;
  int (*run)(const Arguments&);  ///< returns the exit status
};

const std::vector<Command>& commands();
/// Null if there is none.
const Command* find_command(const std::string& name);

int tune_command(const Arguments& arguments);
int check_command(const Arguments& arguments);
int emit_command(const Arguments& arguments);
int run_command(const Arguments& arguments);
int export_command(const Arguments& arguments);
int status_command(const Arguments& arguments);
int profile_command(const Arguments& arguments);
int report_command(const Arguments& arguments);
int merge_command(const Arguments& arguments);
int fleet_command(const Arguments& arguments);
int init_command(const Arguments& arguments);
int import_command(const Arguments& arguments);
int replay_command(const Arguments& arguments);

}  // namespace autotune
