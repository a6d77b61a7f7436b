#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"

namespace autotune::t1 {

/// A value in a T1 file, with its path for messages. The accessors throw InputError if it is absent or has
/// another JSON type.
class Field {
 public:
  Field(const nlohmann::json* json, std::string file, std::string path = "")
      : json_(json), file_(std::move(file)), path_(std::move(path)) {}

  /// Whether it is there, and not null.
  explicit operator bool() const;
  Field operator[](const char* key) const;
  /// The items of a list; empty if the field is absent. A single value counts as a list of one.
  std::vector<Field> items() const;
  /// The string, or a number or a boolean in Python's spelling.
  std::string text() const;
  std::string text_or(const std::string& fallback) const { return *this ? text() : fallback; }
  /// The text, which must be one of the choices. An absent field gives the first choice.
  std::string choice(const std::vector<std::string>& choices) const;

  const std::string& file() const { return file_; }
  Location where() const { return {path_.empty() ? file_ : file_ + ": " + path_}; }
  [[noreturn]] void refuse(const std::string& message) const { throw InputError(where(), message); }

  /// Calls `read` with its text, and adds the place to any error.
  template <typename Read>
  auto python(const Read& read) const {
    const std::string source = text();
    try {
      return read(source);
    } catch (const InputError& error) {
      refuse_python(error.what());
    }
  }

 private:
  [[noreturn]] void refuse_python(const std::string& cause) const;

  const nlohmann::json* json_;
  std::string file_;
  std::string path_;
};

}  // namespace autotune::t1
