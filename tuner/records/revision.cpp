#include "records/revision.hpp"

#include <algorithm>

#include "records/staleness.hpp"
#include "trial/settings_json.hpp"

namespace autotune {

void add_to_fingerprint(Fingerprint& all, const Fingerprint& instance) {
  FileHashes files = all.files;
  files.insert(instance.files.begin(), instance.files.end());
  if (all.compiler != name_of(Compiler::nvrtc)) all = instance;
  all.files = std::move(files);
}

Fingerprint with_files_of(const Record& record, Fingerprint fingerprint, const fs::path& space_file) {
  fingerprint.files.merge(rehash_files(record, space_file).files);
  return fingerprint;
}

void keep_unchanged_inputs(const Record& earlier, const fs::path& space_file, Record& record) {
  // A search may not meet every variant every night, and the files of those that it left out still count.
  record.fingerprint = with_files_of(earlier, record.fingerprint, space_file);
  // Folders that hold none of the files make no difference.
  if (record.fingerprint.files == earlier.fingerprint.files) record.build_folders = earlier.build_folders;
}

int revision_of(const Record& record, const Record* earlier, const std::vector<Record>& records) {
  // A new path raises the revision only once. Otherwise machines that see the space at different paths would
  // each raise it every night.
  const bool has_new_path = earlier == nullptr || earlier->space_file != record.space_file;
  // The same goes for a build's options, since the generated Make rules have those of the highest revision.
  const bool has_new_options =
      earlier == nullptr || earlier->fingerprint.build_options != record.fingerprint.build_options;
  int revision = 1;
  for (const Record& other : records) {
    // An unchanged record keeps its revision, even beside a higher one with the same sources.
    if (!has_new_path && !has_new_options && &other != earlier && earlier->has_same_sources(record) &&
        other.has_same_sources(record))
      continue;
    const bool has_moved =
        (has_new_path && other.space_file != record.space_file) ||
        (has_new_options && other.fingerprint.build_options != record.fingerprint.build_options);
    revision = std::max(revision, has_moved ? other.revision + 1 : other.next_revision(record));
  }
  return revision;
}

bool has_same_dispatch_rules(const Record& a, const Record& b) {
  return OrderedJson::parse(a.definition)["dispatch"] == OrderedJson::parse(b.definition)["dispatch"];
}

void keep_open_bars(const std::vector<ShippedCode>& earlier, InstanceRecord& record) {
  for (const ShippedCode& before : earlier) {
    const auto code = std::ranges::find(record.code, before.parameters, &ShippedCode::parameters);
    if (code == record.code.end()) {
      if (before.limits.has_bar()) record.code.push_back(before);
    } else if (code->limits.leaves_open(before.limits)) {
      code->limits.buffer_bytes = before.limits.buffer_bytes;
    }
  }
}

}  // namespace autotune
