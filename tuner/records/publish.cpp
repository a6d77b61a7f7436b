#include "records/publish.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "records/staleness.hpp"

namespace autotune {
namespace {

/// Holds RecordMerge::rejected, one digest to a line. It is under trials/ so that git ignores it.
constexpr const char* rejected_records_file = "trials/records-set-aside";

/// A space may take over a record of its name if it is the same space: moved, copied to another checkout, or
/// imported from the recorded T1 file. Throws InputError for any other.
void require_same_space(const fs::path& out, const Record& record, const SpaceFile& file) {
  const fs::path recorded = space_path(out, record);
  std::error_code ignored;
  const bool has_same_path =
      fs::equivalent(recorded, fs::path(file.path).replace_extension(recorded.extension()), ignored) ||
      fs::equivalent(recorded, file.path, ignored);
  if (has_same_path || is_space_gone(out, record) ||
      (file.definition == record.definition && has_unchanged_files(record, file.path)))
    return;
  throw InputError(
      {file.path.string()},
      fmt::format("the name '{0}' is taken in {1} by {2}; give this space another `name:` or --out. "
                  "If it replaces that one, delete that file or {1}/records/*/{0}.json",
                  file.name, out.string(), fs::proximate(recorded).string()));
}

bool matches_checkout(const fs::path& out, const Record& record) try {
  const std::optional<SourceComparison> sources = compare_with_sources(out, record);
  return sources && sources->changes.empty();
} catch (const std::exception&) {  // one of its files cannot be read
  return false;
}

RecordMerge plan_merge(const fs::path& out, const std::vector<fs::path>& folders, const IsCopy& is_copy) {
  using Origin = MergeInput::Origin;
  std::vector<MergeInput> inputs;
  for (const Record& record : read_records(out)) inputs.push_back({record, out, Origin::destination});
  for (const fs::path& folder : folders) {
    for (const Record& record : read_records(folder)) {
      inputs.push_back({moved_record(record, folder, out), folder,
                        is_copy(folder, record) ? Origin::copied : Origin::measured});
    }
  }
  std::set<std::string> rejected;
  const std::string listed = read_file_if_any(out / rejected_records_file);
  for (const std::string_view digest : lines_of(listed)) rejected.emplace(digest);
  return merge_records(inputs, rejected, [&](const Record& record) { return matches_checkout(out, record); });
}

}  // namespace

bool Publisher::save(const Record* record) const {
  std::optional<FileLock> lock;
  if (fs::is_directory(out_)) lock.emplace(out_);
  std::vector<Record> records = read_records(out_);
  if (record != nullptr) {
    std::erase_if(records, [&](const Record& other) {
      return other.space == record->space && same_model(other.gpu, record->gpu);
    });
    records.push_back(*record);
  }
  const CodeWriter write_header = generate_(records);
  if (record != nullptr) write_record(out_, *record);
  return write_header();
}

bool Publisher::publish(const Record& record) {
  if (is_header_current_ && is_written(out_, record)) return false;
  is_header_current_ = false;
  const bool changed = save(&record);
  is_header_current_ = true;
  return changed;
}

PublishedMerge Publisher::merge(const std::vector<fs::path>& folders, const IsCopy& is_copy,
                                UpdateHeader update) const {
  std::optional<FileLock> lock;
  if (fs::is_directory(out_)) lock.emplace(out_);
  PublishedMerge merged;
  CodeWriter write_header;
  const auto plan = [&] {
    merged = {plan_merge(out_, folders, is_copy)};
    write_header = merged.all.empty() ? nullptr : generate_(merged.all);
  };
  plan();
  if (!lock) {
    // The folder is created only now, so that a refused merge leaves none behind. Another run may have
    // created it and written records in the meantime.
    fs::create_directories(out_);
    lock.emplace(out_);
    if (fs::exists(out_ / "records")) plan();
  }
  for (const Record& record : merged.arrived) write_record(out_, record);
  if (!merged.rejected.empty())
    write_file(out_ / rejected_records_file, fmt::format("{}\n", fmt::join(merged.rejected, "\n")));
  if (update == UpdateHeader::now && write_header) merged.header_changed = write_header();
  return merged;
}

bool may_publish(const Replacement& replacement) {
  return !replacement.has_earlier || !replacement.is_provisional ||
         (!replacement.is_disturbed && !replacement.is_earlier_current);
}

std::vector<SpaceFile> spaces_after_tuning(const fs::path& out, std::vector<SpaceFile> files) {
  const std::vector<Record> records = read_records(out);
  for (const auto& [name, of_space] : group_by_space(records)) {
    const Record& newest = newest_of(of_space);
    if (const auto file = std::ranges::find(files, name, &SpaceFile::name); file != files.end()) {
      require_same_space(out, newest, *file);
    } else {
      files.insert(files.begin(), recorded_space(newest, out / newest.space_file));
    }
  }
  return files;
}

Record moved_record(Record record, const fs::path& from, const fs::path& to) {
  // If `from` was copied from another machine, its relative path leads nowhere, and is left as it is.
  if (fs::exists(space_path(from, record)) && !fs::exists(space_path(to, record)))
    record.space_file = fs::relative(space_path(from, record), fs::absolute(to)).string();
  return record;
}

std::string publication_line(const fs::path& out, bool changed) {
  return (changed ? "Wrote " : "No change to ") + (out / "tuned_params.h").string() + "\n";
}

}  // namespace autotune
