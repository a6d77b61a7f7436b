#include "measure/macro_check.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <ranges>

#include "base/text.hpp"
#include "compile/macro_use.hpp"
#include "space/code.hpp"
#include "space/valid_set.hpp"

namespace autotune {
namespace {

constexpr int probe_value = 987654321;

class MacroCheck {
 public:
  MacroCheck(const Space& space, const Device& device, const Config& default_config,
             SpaceCompiler& space_compiler)
      : space_(space),
        device_(device),
        default_(default_config),
        space_compiler_(space_compiler),
        files_(space_compiler.default_files()) {}

  std::vector<InputError> find_faults() {
    std::vector<InputError> faults;
    for (const Define& define : space_.defines) {
      if (!space_.is_tuned(define)) continue;
      const std::vector<Location> definitions = find_macro_use(define.macro, files_).unguarded_definitions;
      if (!definitions.empty() && is_overridden(define))
        faults.push_back(override_error(define, definitions));
    }
    for (Slot slot = 0; slot < space_.size_slot(0); ++slot) {
      if (has_several_values(slot) && space_.parameters[slot].is_macro_only && !reaches_the_source(slot))
        faults.push_back(unused_error(slot));
    }
    return faults;
  }

 private:
  bool has_several_values(Slot slot) const {
    return slot < space_.size_slot(0) && space_.parameters[slot].values.size() > 1;
  }

  /// Gives the macro its value through a second one, and changes that after the source. Returns whether the
  /// preprocessor's condition then holds.
  bool holds_after_source(const std::string& macro, const std::string& condition) {
    Program probe = space_compiler_.program(default_, space_compiler_.final_compiler());
    boost::replace_first(probe.unit.text, fmt::format("#define {} ", macro),
                         fmt::format("#define {} tuned_probe\n#define tuned_probe ", macro));
    probe.unit.text += fmt::format("#undef tuned_probe\n#define tuned_probe {}\n#if !({})\n#error\n#endif\n",
                                   probe_value, condition);
    return space_compiler_.compile({probe}).front()->is_ok();
  }

  /// Whether the source defines the macro again, even with the same value. If the source ends by removing the
  /// macro, only comparing the variants' machine code can tell.
  bool is_overridden(const Define& define) {
    if (holds_after_source(define.macro, fmt::format("{} == {}", define.macro, probe_value))) return false;
    return !holds_after_source(define.macro, fmt::format("!defined({})", define.macro)) ||
           std::ranges::none_of(define.slots(), [&](Slot slot) { return changes_the_code(slot); });
  }

  static InputError override_error(const Define& define, const std::vector<Location>& definitions) {
    std::vector<std::string> others;
    for (const Location& other : definitions | std::views::drop(1)) others.push_back(other.text());
    return {
        definitions.front(),
        fmt::format("this #define{} overrides the macro {} that {} tunes, so every variant would be the same "
                    "program; put it between `#ifndef {}` and `#endif`",
                    others.empty() ? "" : fmt::format(", or that in {},", fmt::join(others, " or ")),
                    define.macro, define.where.text(), define.macro)};
  }

  std::vector<const Define*> defines_of(Slot slot) const {
    std::vector<const Define*> defines;
    for (const Define& define : space_.defines) {
      if (std::ranges::count(define.slots(), slot) > 0) defines.push_back(&define);
    }
    return defines;
  }

  bool is_read(Slot slot) const {
    std::string own_text = fmt::format("{}\n", fmt::join(space_.preamble, "\n"));
    for (const CompilerOption& option : space_.all_options()) own_text += option.value + "\n";
    for (const Define& define : space_.defines) {
      if (define.text) own_text += fmt::format("{}\n", fmt::join(define.text->texts, " "));
    }
    for (const Step& step : space_.steps) own_text += space_.text_of(step.kernel) + "\n";
    return std::ranges::any_of(defines_of(slot), [&](const Define* define) {
      MacroUse use = find_macro_use(define->macro, files_);
      add_macro_use(use, define->macro, own_text, "");
      return use.is_read;
    });
  }

  bool changes_the_code(Slot slot) {
    if (!neighbours_) compile_neighbours();
    return std::ranges::any_of(*neighbours_, [&](const auto& neighbour) {
      return neighbour.first == slot && !neighbour.second->has_same_code(*default_code_);
    });
  }

  /// A name may be pasted together or read by a system header, which only the code shows. Compiling the other
  /// variants may also bring more files to light.
  bool reaches_the_source(Slot slot) {
    if (is_read(slot)) return true;
    return changes_the_code(slot) || is_read(slot);
  }

  /// The variants that differ from the default in one compiled parameter, a few for each.
  void compile_neighbours() {
    constexpr size_t most_for_each = 8;
    std::vector<Slot> slots;
    std::vector<Program> programs{space_compiler_.program(default_, space_compiler_.search_compiler())};
    for (Slot slot = 0; slot < space_.size_slot(0); ++slot) {
      if (!space_.parameters[slot].is_compiled) continue;
      Config config = default_;
      for (const int64_t value : space_.parameters[slot].values | std::views::take(most_for_each)) {
        config[slot] = value;
        const auto is_valid = [&](const Size& size) { return is_valid_at(space_, config, size, device_); };
        if (config == default_ || std::ranges::none_of(space_.sizes, is_valid)) continue;
        slots.push_back(slot);
        programs.push_back(space_compiler_.program(config, space_compiler_.search_compiler()));
        // Removes the `#error` guards against overridden macros. Otherwise a guard that fires would make it
        // seem that the parameter changes the compiled code.
        boost::erase_last(programs.back().unit.text, override_guards(space_, config, device_));
      }
    }
    const std::vector<CompilePool::Result> results = space_compiler_.compile(programs);
    default_code_ = results.front();
    neighbours_.emplace();
    for (size_t i = 0; i < slots.size(); ++i) {
      const CompilePool::Result& code = neighbours_->emplace_back(slots[i], results[i + 1]).second;
      if (!code->inputs) continue;
      for (const auto& [path, hash] : code->inputs->user_files) files_.insert(path);
    }
    files_ = with_all_named_headers(files_, space_compiler_.sources().include_dirs());
  }

  InputError unused_error(Slot slot) const {
    const Define& define = *defines_of(slot).front();
    std::vector<std::string> similar = macros_named_in(files_);
    std::erase_if(similar, [&](const std::string& name) {
      return name == define.macro || !is_slip_for(define.macro, name);
    });
    return {define.where,
            fmt::format(
                "the parameter '{}' changes nothing, because {} and its headers never use the macro {}; {}",
                space_.parameters[slot].name, space_.source.filename().string(), define.macro,
                similar.empty() ? "use the macro in the kernel, or remove the parameter"
                                : suggest(define.macro, similar))};
  }

  const Space& space_;
  const Device& device_;
  const Config& default_;
  SpaceCompiler& space_compiler_;
  std::set<fs::path> files_;
  CompilePool::Result default_code_;
  std::optional<std::vector<std::pair<Slot, CompilePool::Result>>>
      neighbours_;  ///< with the parameter that differs
};

}  // namespace

void check_macros(const Space& space, const Device& device, const Config& default_config,
                  SpaceCompiler& space_compiler, const std::function<void(const std::string&)>& warn) {
  if (space.defines.empty()) return;
  for (const InputError& fault : MacroCheck(space, device, default_config, space_compiler).find_faults()) {
    if (!space.is_from_t1) throw InputError(fault.what());
    warn(fault.what());
  }
}

}  // namespace autotune
