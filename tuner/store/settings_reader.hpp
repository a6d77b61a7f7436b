#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/files.hpp"
#include "trial/settings.hpp"

namespace autotune {

/// Parses the JSON objects of names and values in the trials' database. It builds no JSON document, since
/// that would be most of the cost of reading a trial.
class SettingsReader {
 public:
  explicit SettingsReader(fs::path file) : file_(std::move(file)) {}

  /// Valid until the next call. Throws InputError unless `json` is an object of integers, booleans and words.
  const Settings& read(std::string_view json);

 private:
  fs::path file_;
  std::optional<std::string> last_json_;  ///< not parsed again if the next trial has the same text
  Settings last_;
};

}  // namespace autotune
