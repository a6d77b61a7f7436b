#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>
#include <set>

#include "base/cores.hpp"
#include "base/text.hpp"
#include "cli/build_settings.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "codegen/stand_in_launchers.hpp"
#include "codegen/toolkit_check.hpp"
#include "compile/toolkit.hpp"
#include "measure/fingerprint.hpp"
#include "measure/space_compiler.hpp"
#include "reader/reader.hpp"
#include "records/recorded_settings.hpp"
#include "records/staleness.hpp"
#include "space/valid_set.hpp"
#include "trial/settings_json.hpp"

namespace autotune {
namespace {

/// The space with the build settings that would be used for this record's GPU. A checkout that has not been
/// configured has no compile commands; it gets the record's own settings.
SpaceFile with_build_settings(SpaceFile file, const Record& record, const Arguments& arguments) {
  const std::optional<CompileCommands> commands = compile_commands_for(file.instances.front(), arguments);
  if (commands && (arguments.has("compile-commands") || fs::exists(commands->file))) {
    for (Space& space : file.instances) use_compile_commands(space, *commands);
  } else {
    use_settings_of(record, file);
  }
  return file;
}

/// The files that a compiler reads for this space today; none if there is no compiler. Returns nothing if the
/// source does not compile.
std::optional<FileHashes> included_files(CompilePool& pool, const Space& space, const Device& gpu) try {
  const SpaceCompiler space_compiler(pool, space, gpu, default_config(space, gpu));
  space_compiler.require_shared_code();
  return SpaceInputs(space, space_compiler.shared_code_inputs(), pool.hasher()).common_files();
} catch (const InputError&) {
  return std::nullopt;
} catch (const MachineError&) {
  return FileHashes();
}

/// Returns why the record is stale. If its sources are unchanged, also warns of rows that would now compile
/// differently.
std::vector<std::string> check_record(CompilePool& pool, const SpaceFile& file, const Record& record) {
  const RecordStatus status =
      status_of(record, file, [&](const Space& space) { return included_files(pool, space, record.gpu); });
  if (status.has_same_sources) {
    for (const std::string& warning : toolkit_warnings(pool, file, record)) print_warning(warning);
  }
  return status.reasons;
}

void warn_of_orphans(const fs::path& out, const std::vector<Record>& records,
                     const std::vector<SpaceFile>& files) {
  for (const Record* orphan : orphaned_records(out, records, files)) {
    // `emit` refuses a folder without records.
    const bool is_last = std::ranges::count(records, orphan->space, &Record::space) == std::ssize(records);
    const std::string folder = shell_quote(out.string());
    print_warning(fmt::format(
        "{0} still has records and is in the header, but its space is gone from {1}. If the space has moved, "
        "tune it at its new path. To remove it, run:\n  rm {2}/records/*/{0}.json && {3}",
        orphan->space, fs::proximate(space_path(out, *orphan)).string(), folder,
        is_last ? fmt::format("rm -r {0}/tuned {0}/tuned_params.h", folder)
                : "autotune emit --out " + folder));
  }
}

}  // namespace

int status_command(const Arguments& arguments) {
  const std::vector<Record> records = read_records(arguments.out());
  std::vector<SpaceFile> files;
  try {
    files = read_spaces(arguments.operands);
  } catch (const InputError&) {  // the user may have named the very space that is gone
    warn_of_orphans(arguments.out(), records, {});
    throw;
  }
  warn_of_orphans(arguments.out(), records, files);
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
