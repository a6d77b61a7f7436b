#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"

namespace autotune::t1 {

/// A place in a T1 file. The accessors throw InputError if it is absent or has another shape.
class Field {
 public:
  Field(const nlohmann::json* json, std::string file, std::string path = "")
      : json_(json), file_(std::move(file)), path_(std::move(path)) {}

  /// Whether it is there, and not null.
  explicit operator bool() const;
  Field operator[](const char* key) const;
  /// None if it is absent. A bare value is a list of one.
  std::vector<Field> items() const;
  /// A string, or a number or a boolean as Python.
  std::string text() const;
  std::string text_or(const std::string& fallback) const { return *this ? text() : fallback; }
  /// The first choice stands for an absent field.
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
