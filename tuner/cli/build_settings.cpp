#include "cli/build_settings.hpp"

#include "records/recorded_settings.hpp"

namespace autotune {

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
      inherit_recorded_settings(file, read_records(arguments.out(), file.name), device);
    }
  }
}

}  // namespace autotune
