#include "codegen/make_rules.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/replace.hpp>

#include "base/text.hpp"
#include "codegen/cpp_text.hpp"
#include "codegen/macro_kernel.hpp"

namespace autotune::codegen {
namespace {

/// Quotes the text for a recipe, which Make and then the shell expand.
std::string recipe_word(const std::string& text) {
  return boost::replace_all_copy(boost::replace_all_copy(shell_quote(text), "$", "$$"), "\n", " ");
}

/// An option whose path starts at the output folder, unless it is absolute. `$(<D)` is that folder's `tuned`.
std::string path_option(const CompilerOption& option, const fs::path& path) {
  if (!CompilerOption{option.name, path, option.kind}.nvcc_word()) return "";
  const fs::path normal = (path.is_absolute() ? path : ".." / path).lexically_normal();
  return fmt::format(" {} {}{}", option.name, path.is_absolute() ? "" : "$(<D)/", recipe_word(normal));
}

/// The folders and options with which the space was tuned, beyond those of its options file.
std::string tuned_options(const TunedFile& file) {
  const Space& space = file.tables.front().space;
  std::string words;
  for (const CompilerOption& option : parse_options(file.build_options)) {
    if (option.is_for_nvcc()) words += " " + recipe_word(option.nvcc_word().value_or(""));
  }
  for (const CompilerOption& option : parse_options(file.build_folders))
    words += path_option(option, space.file.parent_path() / option.value);
  for (const fs::path& folder : space.include_dirs)
    words += path_option({"-I", "", CompilerOption::Kind::folder}, folder);
  for (const fs::path& folder : space.system_dirs)
    words += path_option({"-isystem", "", CompilerOption::Kind::system_folder}, folder);
  return words;
}

}  // namespace

std::string make_rules_of_space(const TunedFile& file) {
  std::vector<std::string> parts;
  for (const Table& table : file.tables) {
    for (const MacroProgram& program : macro_programs(table))
      parts.push_back(fmt::format("$(TUNED_BUILD)/{}.inc", program.stem));
  }
  return fmt::format(
      R"({3}# Included by rules.mk. Each space has its own file, so that a change here rebuilds no other space.
tuned_parts := {1}
{0}.tuned.cpp: $(tuned_parts)
	cat $^ > $@
$(tuned_parts): $(TUNED_BUILD)/%.inc: $(tuned_dir)%.cu $(tuned_dir)%.options $(tuned_dir){0}.rules.mk $(tuned_tools)
	sh $(<D)/detail/embed_program.sh $@ $< $(NVCC){2} $(NVCCFLAGS)
-include $(tuned_parts:=.d)
)",
      file.name, fmt::join(parts, " "), tuned_options(file), generated_script_notice());
}

std::string make_rules(const Catalog& catalog) {
  std::string rules;
  for (const TunedFile& file : catalog.files) {
    if (file.tables.front().space.has_macros())
      rules += fmt::format("include $(tuned_dir){}.rules.mk\n", file.name);
  }
  return fmt::format(
      R"({}# SPACE.tuned.cpp holds the device code of a kernel that takes macros. Compile it into your program.
# Include this file in a Makefile, or run `make -f out/tuned/rules.mk SPACE.tuned.cpp`.
NVCC ?= nvcc
TUNED_BUILD ?= tuned.build
tuned_dir := $(dir $(lastword $(MAKEFILE_LIST)))
tuned_tools := $(tuned_dir)detail/embed_program.sh
tuned_default_goal := $(.DEFAULT_GOAL)
{}.DEFAULT_GOAL := $(tuned_default_goal)
)",
      generated_script_notice(), rules);
}

}  // namespace autotune::codegen
