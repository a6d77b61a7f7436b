// `autotune-emit OUT` does what `autotune emit` does, and prints as JSON what a build needs to know of each
// space. It is a program of its own so that a project which fetches autotune need not compile the tuner.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "emit/catalog.hpp"
#include "emit/header.hpp"
#include "emit/options.hpp"
#include "space/reader.hpp"
#include "store/staleness.hpp"

namespace autotune {
namespace {

using Json = nlohmann::json;

Json describe(const fs::path& out, const codegen::TunedFile& file, const GeneratedCode& code) {
  const Space& space = file.tables.front().space;
  const auto located = [&](const fs::path& path) { return fs::weakly_canonical(out / path).string(); };
  Json include_dirs = Json::array({located(space.source.parent_path())});
  for (const fs::path& folder : space.include_dirs) include_dirs.push_back(located(folder));
  Json sources = Json::array();
  for (const auto& [name, text] : code.files) {
    if (name.starts_with("tuned/" + file.name + ".") && name.ends_with(".cu")) sources.push_back(name);
  }
  return {{"name", file.name},
          {"file", located(space.file)},
          {"include_dirs", include_dirs},
          {"sources", sources},
          {"has_options", !codegen::nvcc_options(space.options).carried.empty()}};
}

/// A build may come without the spaces, and then has nothing to compare.
void warn_if_stale(const fs::path& out, const Record& record, const std::vector<Record>& all,
                   std::vector<std::string>& watched) {
  const fs::path space_file = fs::weakly_canonical(out / record.space_file);
  if (!fs::exists(space_file)) return;
  const Fingerprint now = rehash_files(record, space_file);
  watched.push_back(space_file);
  for (const auto& [name, hash] : now.files)
    watched.push_back(fs::weakly_canonical(space_file.parent_path() / name));
  std::vector<std::string> changes;
  try {
    changes = changes_since(record, read_space(space_file).definition, now);
  } catch (const InputError& error) {
    changes = {error.what()};
  }
  if (changes.empty()) return;
  std::cerr << fmt::format("the record of {} on {} is stale, so build the target `retune` there: {}\n",
                           record.space, gpu_identifier(record.gpu.name) + namesake_note(record.gpu, all),
                           fmt::join(changes, "; "));
}

Json emit_for_build(const fs::path& out) {
  Json manifest{{"files", Json::array()}, {"spaces", Json::array()}, {"watched", Json::array()}};
  if (!fs::is_directory(out)) return manifest;
  const FileLock lock(out);
  const std::vector<Record> records = read_records(out);
  if (records.empty()) return manifest;
  const codegen::Catalog catalog = codegen::make_catalog(records);
  const GeneratedCode code = code_of_catalog(catalog);
  write_code(out, code);
  for (const std::string& warning : code.warnings) std::cerr << warning << '\n';
  for (const auto& [name, text] : code.files) manifest["files"].push_back(name);
  std::vector<std::string> watched;
  for (const Record& record : records) warn_if_stale(out, record, records, watched);
  manifest["watched"] = watched;
  for (const codegen::TunedFile& file : catalog.files)
    manifest["spaces"].push_back(describe(out, file, code));
  return manifest;
}

}  // namespace
}  // namespace autotune

int main(int count, char** words) try {
  if (count != 2) throw autotune::InputError("this program serves CMake; run `autotune emit` instead");
  std::cout << autotune::emit_for_build(words[1]) << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
