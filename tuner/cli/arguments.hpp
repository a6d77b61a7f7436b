#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"

namespace autotune {

/// One option of the command line.
struct Option {
  const char* name;
  const char* value;  ///< null for a flag
  const char* help;
};

const std::vector<Option>& all_options();

/// A command line that names a command and only options that it takes. The accessors throw InputError for a
/// bad value.
struct Arguments {
  std::string command;  ///< "tune" where none is typed
  std::vector<std::string> operands;
  std::map<std::string, std::vector<std::string>> options;

  bool has(const std::string& option) const { return options.contains(option); }
  std::optional<std::string> text(const std::string& option) const;
  std::optional<int64_t> integer(const std::string& option, int64_t least, int64_t most = INT64_MAX) const;
  std::optional<double> seconds(const std::string& option) const;
  /// "5%" gives 0.05.
  std::optional<double> percentage(const std::string& option) const;
  /// The first choice is the default.
  std::string choice(const std::string& option, const std::vector<std::string>& choices) const;

  fs::path out() const { return text("out").value_or("out"); }
  int jobs() const;
  int device() const { return static_cast<int>(integer("device", 0, 1023).value_or(0)); }
};

/// Throws InputError.
Arguments parse_arguments(const std::vector<std::string>& words);

/// For one command; for "tune", of the whole program.
std::string help_text(const std::string& command);

}  // namespace autotune
