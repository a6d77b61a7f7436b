#include "cli/build_settings.hpp"

#include "trial/settings_json.hpp"

namespace autotune {
namespace {

void use_settings_of_record(SpaceFile& file, const std::vector<Record>& records, const Device& device) {
  if (records.empty()) return;
  const Record* own = find_record(records, file.name, device);
  const Record& record = own != nullptr ? *own : newest_of(records);
  // Then the user has taken that key out of the space, and its settings with it.
  if (OrderedJson::parse(record.definition).contains("compile_commands")) return;
  for (Space& space : file.instances)
    use_recorded_settings(space, record.fingerprint.build_options, record.build_folders);
}

}  // namespace

std::optional<CompileCommands> compile_commands_for(const Space& space, const Arguments& arguments) {
  std::optional<CompileCommands> commands = space.compile_commands;
  if (const std::optional<std::string> file = arguments.text("compile-commands")) commands = {.file = *file};
  if (!commands && arguments.has("cmake-target"))
    throw InputError(
        "--cmake-target chooses among compile commands; name their file with --compile-commands");
  if (commands) commands->cmake_target = arguments.text("cmake-target").value_or("");
  return commands;
}

void load_build_settings(std::vector<SpaceFile>& files, const Arguments& arguments, const Device& device) {
  for (SpaceFile& file : files) {
    if (const std::optional<CompileCommands> commands =
            compile_commands_for(file.instances.front(), arguments)) {
      for (Space& space : file.instances) use_compile_commands(space, *commands);
    } else {
      use_settings_of_record(file, read_records(arguments.out(), file.name), device);
    }
  }
}

}  // namespace autotune
