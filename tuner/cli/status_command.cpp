#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>
#include <set>

#include "base/cores.hpp"
#include "cli/build_settings.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "codegen/stand_in_launchers.hpp"
#include "codegen/toolkit_check.hpp"
#include "compile/toolkit.hpp"
#include "measure/fingerprint.hpp"
#include "measure/space_compiler.hpp"
#include "reader/reader.hpp"
#include "records/staleness.hpp"
#include "space/valid_set.hpp"
#include "trial/settings_json.hpp"

namespace autotune {
namespace {

/// The space as it would be compiled for this record's GPU. A checkout that has not been configured has no
/// compile commands, and then the record's own settings stand.
SpaceFile with_build_settings(SpaceFile file, const Record& record, const Arguments& arguments) {
  const std::optional<CompileCommands> commands = compile_commands_for(file.instances.front(), arguments);
  const bool has_commands = commands && (arguments.has("compile-commands") || fs::exists(commands->file));
  for (Space& space : file.instances) {
    if (has_commands) {
      use_compile_commands(space, *commands);
    } else {
      use_recorded_settings(space, record.fingerprint.build_options, record.build_folders);
    }
  }
  return file;
}

/// Whether the same #include may now find another file, though no file of the record has been edited.
bool may_find_other_headers(const Space& space, const Record& record) {
  std::vector<std::string> files;
  const fs::path home = real_path(space.file).parent_path();
  for (const auto& [name, hash] : record.fingerprint.files) files.push_back((home / name).lexically_normal());
  return space.build.recorded_folders != record.build_folders ||
         std::ranges::any_of(paths_that_hide(files, space.source, space.all_options()),
                             [](const fs::path& path) { return fs::exists(path); });
}

/// Adds the files that a compiler reads today, where there is one. Returns whether the source still compiles.
bool add_present_files(CompilePool& pool, const Space& space, const Device& gpu, FileHashes& files) try {
  const SpaceCompiler space_compiler(pool, space, gpu, default_config(space, gpu));
  space_compiler.require_shared_code();
  const SpaceInputs inputs(space, space_compiler.shared_code_inputs(), pool.hasher());
  files.insert(inputs.common_files().begin(), inputs.common_files().end());
  return true;
} catch (const InputError&) {
  return false;
} catch (const MachineError&) {
  return true;
}

/// What has changed since the record was made. If the sources have not, also warns of rows that would now
/// compile differently.
std::vector<std::string> check_record(CompilePool& pool, const SpaceFile& file, const Record& record) {
  Fingerprint now = rehash_files(record, file.path);
  bool compiles = true;
  for (const Space& space : file.instances) {
    if (may_find_other_headers(space, record))
      compiles &= add_present_files(pool, space, record.gpu, now.files);
  }
  if (compiles && changes_since(record, file.definition, now).empty()) {
    for (const std::string& warning : toolkit_warnings(pool, file, record)) print_warning(warning);
  }
  now.build_options = file.instances.front().build.recorded_options;
  std::vector<std::string> changes = changes_since(record, file.definition, now);
  if (!compiles) changes.emplace_back("it does not compile with the headers that are found now");
  if (std::ranges::any_of(record.instances,
                          [](const InstanceRecord& tuned) { return tuned.checks < checks_revision; }))
    changes.emplace_back("its rows have not had this version's checks");
  if (record.is_provisional) changes.emplace_back("it is provisional, from a shard or a disturbed run");
  return changes;
}

}  // namespace

int status_command(const Arguments& arguments) {
  const std::vector<SpaceFile> files = read_spaces(arguments.operands);
  const std::vector<Record> records = read_records(arguments.out());
  EventLoop loop;
  CompilePool pool(loop, available_cores(), {default_cache_folder(), false});
  pool.set_launcher_writer(stand_in_launchers(arguments.out(), {}, {}));
  std::set<std::string> toolkits;
  bool is_stale = false;
  for (const SpaceFile& file : files) {
    OrderedJson gpus = OrderedJson::array();
    std::string lines;
    for (const Record& record : records) {
      if (record.space != file.name) continue;
      const std::vector<std::string> changes =
          check_record(pool, with_build_settings(file, record, arguments), record);
      is_stale |= !changes.empty();
      toolkits.insert(record.fingerprint.toolkit);
      const std::string gpu = gpu_identifier(record.gpu.name) + namesake_note(record.gpu, records);
      const std::string_view compiler = record.fingerprint.compiler_name();
      gpus.push_back(
          {{"gpu", gpu}, {"current", changes.empty()}, {"changes", changes}, {"compiler", compiler}});
      lines += fmt::format("{} on {}: {}{}{}\n", file.name, gpu,
                           changes.empty() ? "current" : "stale: ", fmt::join(changes, "; "),
                           compiler == name_of(Compiler::nvcc) ? "" : " (measured without nvcc)");
    }
    is_stale |= gpus.empty();
    if (gpus.empty()) lines = fmt::format("{}: no record in {}\n", file.name, arguments.out().string());
    std::cout << (arguments.has("json") ? json_text({{"name", file.name}, {"records", gpus}}) + "\n" : lines);
  }

  const std::string& local = find_nvcc().is_present() ? find_nvcc().version : pool.nvrtc().version;
  toolkits.erase(local);
  if (!local.empty() && !toolkits.empty()) {
    print_warning(fmt::format("the toolkit here is {}, but records were tuned with {}", local,
                              fmt::join(toolkits, " and ")));
  }
  return is_stale ? 1 : 0;
}

}  // namespace autotune
