#pragma once

#include "codegen/header.hpp"
#include "records/record.hpp"
#include "space/space.hpp"

namespace autotune {

/// Throws InputError, before any work is done, if a record cannot be read or these spaces could not share a
/// header with the recorded ones.
void check_publishable(const fs::path& out, std::vector<SpaceFile> files);

/// Writes the code and prints its warnings, for a caller that has locked `out`. Returns whether it changed.
bool publish_code(const fs::path& out, const GeneratedCode& code);

/// Saves the record, if one is given, and rewrites the generated code from all the records. Nothing is
/// written unless all of it can be generated. Returns whether the code changed.
bool publish(const fs::path& out, const Record* record);

/// Publishes one space's record after another. Since the code is made from all the records, making it for
/// each would cost the square of their number. So after the first, only a record that has changed does that.
class Publisher {
 public:
  explicit Publisher(fs::path out) : out_(std::move(out)) {}
  bool publish(const Record& record);

 private:
  fs::path out_;
  bool is_code_current_ = false;
};

std::string publication_line(const fs::path& out, bool changed);

}  // namespace autotune
