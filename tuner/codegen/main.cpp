// The steps of a CMake build. It is a program of its own so that a project which fetches autotune need not
// compile the tuner.
//   autotune-emit OUT
//     does what `autotune emit` does, and prints as JSON what a build needs to know of each space.
//   autotune-emit OUT SPACE COMPILE_COMMANDS TARGET
//     warns of rows that the options of that CMake target give another occupancy or new spills.
//   autotune-emit OUT SPACE COMPILE_COMMANDS TARGET SCRIPT
//     writes a script that builds a program of a kernel that takes macros, with the options of that CMake
//     target.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>

#include "base/cores.hpp"
#include "base/text.hpp"
#include "codegen/catalog.hpp"
#include "codegen/header.hpp"
#include "codegen/macro_kernel.hpp"
#include "codegen/options.hpp"
#include "codegen/stand_in_launchers.hpp"
#include "codegen/toolkit_check.hpp"
#include "compile/toolkit.hpp"
#include "records/staleness.hpp"

namespace autotune {
namespace {

using Json = nlohmann::json;

Json describe(const fs::path& out, const codegen::TunedFile& file) {
  const Space& space = file.tables.front().space;
  const auto located = [&](const fs::path& path) { return fs::weakly_canonical(out / path).string(); };
  Json include_dirs = Json::array({located(space.source.parent_path())});
  for (const fs::path& folder : space.include_dirs) include_dirs.push_back(located(folder));
  Json system_dirs = Json::array();
  for (const fs::path& folder : space.system_dirs) system_dirs.push_back(located(folder));
  Json programs = Json::array();
  for (const codegen::Table& table : file.tables) {
    for (const codegen::MacroProgram& program : codegen::macro_programs(table))
      programs.push_back(program.stem);
  }
  const auto is_relocatable = [](const CompilerOption& option) {
    return option.is("-rdc") && option.value == "true";
  };
  return {{"name", file.name},
          {"file", located(space.file)},
          {"include_dirs", include_dirs},
          {"system_dirs", system_dirs},
          {"programs", programs},
          {"has_options", !codegen::nvcc_options(space.options).stored.empty()},
          {"is_relocatable", std::ranges::any_of(space.options, is_relocatable)}};
}

void warn_of_other_code(const fs::path& out, const SpaceFile& file, const Record& record) try {
  EventLoop loop;
  CompilePool pool(loop, available_cores(), {default_cache_folder(), false});
  pool.set_launcher_writer(stand_in_launchers(out, {}, {}));
  for (const std::string& warning : toolkit_warnings(pool, file, record)) std::cerr << warning << '\n';
} catch (const Interrupted&) {
  throw;
} catch (const Error& error) {
  std::cerr << fmt::format("the rows of {} could not be compared with this toolkit's code: {}\n",
                           record.space, error.what());
}

/// A build may come without the spaces, and then has nothing to compare.
void warn_if_stale(const fs::path& out, const Record& record, const std::vector<Record>& all,
                   std::vector<std::string>& watched) {
  const std::optional<SourceComparison> sources = compare_with_sources(out, record);
  if (!sources) return;
  watched.insert(watched.end(), sources->files.begin(), sources->files.end());
  if (sources->changes.empty()) {
    warn_of_other_code(out, sources->space, record);
    return;
  }
  std::cerr << fmt::format("the record of {} on {} is stale, so build the target `retune` there: {}\n",
                           record.space, gpu_identifier(record.gpu.name) + namesake_note(record.gpu, all),
                           fmt::join(sources->changes, "; "));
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
  for (const codegen::TunedFile& file : catalog.files) manifest["spaces"].push_back(describe(out, file));
  return manifest;
}

/// A target's options are only known once CMake has generated the build. Stale records, and those with the
/// same options, were dealt with when it was configured.
void warn_of_target_options(const fs::path& out, const std::string& name, const CompileCommands& commands) {
  for (const Record& record : read_records(out, name)) {
    const fs::path space_file = space_path(out, record);
    if (!has_unchanged_files(record, space_file)) continue;
    SpaceFile file = recorded_space(record, space_file);
    for (Space& space : file.instances) use_compile_commands(space, commands);
    if (file.instances.front().build.recorded_options != record.fingerprint.build_options)
      warn_of_other_code(out, file, record);
  }
}

/// The script takes the first two arguments of embed_program.sh. It is rewritten only if the options have
/// changed.
void write_build_script(const fs::path& out, const std::string& name, const CompileCommands& commands,
                        const fs::path& script) {
  const std::vector<Record> records = read_records(out, name);
  if (records.empty())
    throw InputError(fmt::format("{} has no record of {}; configure the build again", out.string(), name));
  const Record& newest = newest_of(records);
  Space space = recorded_space(newest, out / newest.space_file).instances.front();
  use_compile_commands(space, commands);
  std::vector<std::string> words{find_nvcc(space.build.nvcc).path};
  for (const CompilerOption& option : space.build.options) {
    const std::optional<std::string> word = option.nvcc_word();
    if (!word)
      throw InputError(fmt::format("'{}' has a character that nvcc would hand to a shell", option.text()));
    words.push_back(*word);
  }
  write_file(script,
             fmt::format("exec sh {} \"$@\" {}\n",
                         shell_quote((out / "tuned/detail/embed_program.sh").string()), shell_line(words)),
             Durability::cache);
}

}  // namespace
}  // namespace autotune

int main(int count, char** words) try {
  if (count == 5) {
    autotune::warn_of_target_options(words[1], words[2], {words[3], words[4]});
    return 0;
  }
  if (count == 6) {
    autotune::write_build_script(words[1], words[2], {words[3], words[4]}, words[5]);
    return 0;
  }
  if (count != 2) throw autotune::InputError("this program serves CMake; run `autotune emit` instead");
  std::cout << autotune::emit_for_build(words[1]) << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
