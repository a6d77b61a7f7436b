#include "space/build_settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "space/space.hpp"

namespace autotune {
namespace {

struct CompileCommand {
  fs::path folder;
  fs::path file;
  std::vector<std::string> words;  ///< from nvcc on, without any launcher such as ccache before it
};

bool builds_target(const CompileCommand& command, const std::string& target) {
  const size_t slash = std::min(target.find('/'), target.size());
  const std::string object_folder =
      fmt::format("CMakeFiles/{}.dir{}/", target.substr(0, slash), target.substr(slash));
  return std::ranges::any_of(
      command.words, [&](const std::string& word) { return word.find(object_folder) != std::string::npos; });
}

std::vector<CompileCommand> read_nvcc_commands(const CompileCommands& commands) {
  std::error_code ignored;
  if (!fs::is_regular_file(commands.file, ignored)) {
    throw InputError(commands.where.file.empty() ? Location{"--compile-commands"} : commands.where,
                     fmt::format("there is no file '{}'; have the build write it, as CMake does with "
                                 "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON and `bear -- make` does for Make",
                                 commands.file.string()));
  }
  std::vector<CompileCommand> found;
  try {
    for (const nlohmann::json& entry : nlohmann::json::parse(read_file(commands.file))) {
      CompileCommand command{fs::absolute(commands.file).parent_path() /
                             entry.at("directory").get<std::string>()};
      command.file = command.folder / entry.at("file").get<std::string>();
      command.words = entry.contains("arguments") ? entry.at("arguments").get<std::vector<std::string>>()
                                                  : shell_words(entry.at("command").get<std::string>());
      command.words.erase(command.words.begin(),
                          std::ranges::find(command.words, "nvcc", [](const std::string& word) {
                            return fs::path(word).filename();
                          }));
      if (!command.words.empty() &&
          (commands.cmake_target.empty() || builds_target(command, commands.cmake_target)))
        found.push_back(std::move(command));
    }
  } catch (const nlohmann::json::exception& error) {
    throw InputError(
        {commands.file.string()},
        fmt::format("this is no list of compile commands ({}); have the build write it again", error.what()));
  }
  // A target may have only C++ sources.
  if (found.empty() && commands.cmake_target.empty()) {
    throw InputError({commands.file.string()},
                     "none of its commands runs nvcc; name that of a build with CUDA sources, or give "
                     "`include_dirs` and `options` in the space instead");
  }
  return found;
}

const CompileCommand& command_for(const std::vector<CompileCommand>& commands, const fs::path& source) {
  const fs::path wanted = fs::weakly_canonical(fs::absolute(source));
  const auto rank = [&](const CompileCommand& command) {
    const fs::path file = fs::weakly_canonical(command.file);
    const std::string text = file == wanted ? "" : read_file_if_any(file);
    const bool includes_it = std::ranges::any_of(lines_of(text), [&](std::string_view line) {
      return line.find("include") != std::string::npos &&
             line.find(wanted.filename().string()) != std::string::npos;
    });
    const auto shared_folders = std::distance(file.begin(), std::ranges::mismatch(file, wanted).in1);
    return std::tuple(file == wanted, includes_it, shared_folders);
  };
  std::vector<decltype(rank(commands.front()))> ranks(commands.size());
  std::ranges::transform(commands, ranks.begin(), rank);
  return commands[std::ranges::max_element(ranks) - ranks.begin()];
}

/// Whether this is an options file that autotune generated and that must be ignored. A space's own file would
/// bring back its earlier options. Other spaces' files do apply to a template kernel, which shares a
/// translation unit with their kernels, but not to a kernel that takes macros, which is compiled separately.
bool is_ignored_options_file(const fs::path& options_file, const Space& space) {
  return options_file.parent_path().filename() == "tuned" && options_file.extension() == ".options" &&
         (space.has_macros() || options_file.stem() == space.name);
}

/// nvcc splits a value at each comma that is neither escaped nor in quotes.
std::vector<std::string> items_of(const std::string& value) {
  std::vector<std::string> items(1);
  bool is_quoted = false;
  for (const char c : value) {
    is_quoted ^= c == '"';
    if (c == ',' && items.back().ends_with('\\')) {
      items.back().back() = c;
    } else if (c == ',' && !is_quoted) {
      items.emplace_back();
    } else {
      items.back() += c;
    }
  }
  return items;
}

/// Splits comma-separated lists of macros and folders. Those inside -Xcompiler count too, since the host
/// compiler also preprocesses the device code.
std::vector<CompilerOption> one_value_each(const std::vector<CompilerOption>& options) {
  const auto is_for_preprocessor = [](const CompilerOption& option) {
    return option.kind == CompilerOption::Kind::macro || option.is_folder();
  };
  std::vector<CompilerOption> single;
  for (const CompilerOption& option : options) {
    if (option.is("-Xcompiler")) {
      std::ranges::copy_if(parse_options(items_of(option.value)), std::back_inserter(single),
                           is_for_preprocessor);
    } else if (is_for_preprocessor(option)) {
      for (const std::string& item : items_of(option.value))
        single.push_back({option.name, item, option.kind});
    } else {
      single.push_back(option);
    }
  }
  return single;
}

void add_build_options(const std::vector<std::string>& words, const fs::path& folder, const Space& space,
                       int depth, BuildSettings& settings) {
  using Kind = CompilerOption::Kind;
  constexpr int deepest_options_file = 15;  // as in nvcc
  for (CompilerOption option : one_value_each(parse_options(words))) {
    const fs::path path = (folder / option.value).lexically_normal();
    if (option.kind == Kind::options_file) {
      if (!is_ignored_options_file(path, space) && depth < deepest_options_file)
        add_build_options(shell_words(read_file(path)), folder, space, depth + 1, settings);
      continue;
    }
    std::error_code ignored;
    if (option.is_folder() || (option.kind == Kind::pre_include && fs::exists(path, ignored)))
      option.value = path;
    const bool is_generated_macro = option.macro_name().starts_with("TUNED_OPTIONS_OF_");
    if (option.kind != Kind::unknown && option.kind != Kind::host && option.kind != Kind::nvrtc_control &&
        !is_generated_macro)
      settings.options.push_back(std::move(option));
  }
}

fs::path real_folder_of(const fs::path& file) {
  return fs::weakly_canonical(fs::absolute(file).parent_path());
}

/// The checkout: the repository around the space, or else the smallest folder that holds the space, its
/// source and the build.
fs::path project_root(const Space& space, const fs::path& build_folder) {
  fs::path root = real_folder_of(space.file);
  std::error_code ignored;
  for (fs::path folder = root; folder.has_relative_path(); folder = folder.parent_path()) {
    if (fs::exists(folder / ".git", ignored)) return folder;
  }
  while (!is_under(real_folder_of(space.source), root) || !is_under(fs::weakly_canonical(build_folder), root))
    root = root.parent_path();
  return root;
}

void add_recorded_form(Space& space, CompilerOption option, const fs::path& root) {
  using Kind = CompilerOption::Kind;
  BuildSettings& settings = space.build;
  const fs::path home = real_folder_of(space.file);
  if (option.names_path() && option.value.starts_with('/')) {
    const fs::path path = fs::weakly_canonical(option.value);
    if (is_under(path, root)) {
      option.value = path.lexically_relative(home);
    } else {
      space.absolute_dirs.push_back(path);
    }
    settings.recorded_folders.push_back(option.text());
  } else if (option.kind == Kind::architecture) {
    // Only a request for an architecture's own instructions changes the code for a given GPU.
    const std::string specific = option.specific_architecture();
    if (!specific.empty()) settings.recorded_options.push_back("-arch=sm_" + specific);
  } else if (option.kind != Kind::debugging && option.kind != Kind::host_compiler) {
    if (root.has_relative_path())
      boost::replace_all(option.value, root.string(), root.lexically_relative(home).string());
    settings.recorded_options.push_back(option.text());
  }
}

}  // namespace

void use_compile_commands(Space& space, const CompileCommands& commands) {
  const std::vector<CompileCommand> all = read_nvcc_commands(commands);
  if (all.empty()) return;
  const CompileCommand& command = command_for(all, space.source);
  const fs::path nvcc = command.words.front();
  space.build = {.nvcc = nvcc.has_parent_path() ? command.folder / nvcc : fs::path()};
  add_build_options({command.words.begin() + 1, command.words.end()}, command.folder, space, 0, space.build);
  const fs::path root = project_root(space, command.folder);
  for (const CompilerOption& option : space.build.options) add_recorded_form(space, option, root);
}

void use_recorded_settings(Space& space, const std::vector<std::string>& options,
                           const std::vector<std::string>& folders) {
  space.build = {.options = parse_options(options), .recorded_options = options, .recorded_folders = folders};
  for (CompilerOption& option : parse_options(folders)) {
    if (option.value.starts_with('/')) space.absolute_dirs.emplace_back(option.value);
    option.value = (real_folder_of(space.file) / option.value).lexically_normal();
    space.build.options.push_back(std::move(option));
  }
}

}  // namespace autotune
