#include "cli/publish.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "cli/console.hpp"
#include "codegen/check.hpp"
#include "reader/reader.hpp"
#include "records/staleness.hpp"

namespace autotune {
namespace {

bool holds_space(const fs::path& path, const std::string& name) try {
  return fs::exists(path) && read_space(path).name == name;
} catch (const std::exception&) {
  return true;  // as far as is known
}

/// A space that has moved, its copy in another checkout, or the YAML imported from a T1 file may take over
/// the record. Another space may not.
void refuse_to_overwrite(const fs::path& out, const Record& record, const SpaceFile& file) {
  const fs::path recorded = fs::weakly_canonical(fs::absolute(out) / record.space_file);
  std::error_code ignored;
  const bool is_in_its_place =
      fs::equivalent(recorded, fs::path(file.path).replace_extension(recorded.extension()), ignored) ||
      fs::equivalent(recorded, file.path, ignored);
  const auto is_a_copy = [&] {
    return changes_since(record, file.definition, rehash_files(record, file.path)).empty();
  };
  if (is_in_its_place || !holds_space(recorded, file.name) || is_a_copy()) return;
  throw InputError(
      {file.path.string()},
      fmt::format("the name '{0}' is taken in {1} by {2}; give this space another `name:` or --out. "
                  "If it replaces that one, delete that file or {1}/records/*/{0}.json",
                  file.name, out.string(), fs::proximate(recorded).string()));
}

}  // namespace

void check_publishable(const fs::path& out, std::vector<SpaceFile> files) {
  const std::vector<Record> records = read_records(out);
  for (const SpaceFile& file : files) {
    std::vector<const Record*> namesakes;
    for (const Record& record : records) {
      if (record.space == file.name) namesakes.push_back(&record);
    }
    if (!namesakes.empty()) refuse_to_overwrite(out, newest_of(namesakes), file);
  }
  for (const Record& record : records) {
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
