#include "cli/publish.hpp"

#include <algorithm>
#include <optional>

#include "cli/console.hpp"
#include "emit/check.hpp"
#include "space/reader.hpp"

namespace autotune {

void check_publishable(const fs::path& out, std::vector<SpaceFile> files) {
  for (const Record& record : read_records(out)) {
    if (std::ranges::count(files, record.space, &SpaceFile::name) > 0) continue;
    files.insert(files.begin(), read_definition(record.definition, out / record.space_file));
  }
  check_emittable(files);
}

bool publish_code(const fs::path& out, const GeneratedCode& code) {
  for (const std::string& warning : code.warnings) print_warning(warning);
  return write_code(out, code);
}

bool publish(const fs::path& out, const Record* record) {
  std::optional<FileLock> lock;
  if (fs::is_directory(out)) lock.emplace(out);
  std::vector<Record> records = read_records(out);
  if (record != nullptr) {
    std::erase_if(records, [&](const Record& other) {
      return other.space == record->space && same_model(other.gpu, record->gpu);
    });
    records.push_back(*record);
  }
  const GeneratedCode code = generate_code(records);
  if (record != nullptr) write_record(out, *record);
  return publish_code(out, code);
}

bool Publisher::publish(const Record& record) {
  if (is_code_current_ && is_written(out_, record)) return false;
  is_code_current_ = false;
  const bool changed = autotune::publish(out_, &record);
  is_code_current_ = true;
  return changed;
}

std::string publication_line(const fs::path& out, bool changed) {
  return (changed ? "Wrote " : "No change to ") + (out / "tuned_params.h").string() + "\n";
}

}  // namespace autotune
