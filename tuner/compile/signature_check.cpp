#include "compile/signature_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>

#include "base/text.hpp"
#include "compile/macro_use.hpp"

namespace autotune {
namespace {

std::string describe_passed(const Argument& argument) {
  if (argument.kind == Argument::Kind::scalar)
    return "a scalar " + std::string(traits_of(argument.type).name);
  if (argument.kind == Argument::Kind::aggregate) return "a struct or vector";
  return argument.texture ? "a texture object" : "a pointer";
}

/// Advice for the most common compiler errors. Empty for any other.
std::string advice_on(const Space& space, const Compiled& compiled) {
  const auto mentions = [&](const char* words) { return compiled.log.find(words) != std::string::npos; };
  if (mentions("more than one instance of overloaded function") ||
      mentions("cannot determine which instance of"))
    return "If the kernel is overloaded, add its parameter list to its name: `kernel: scale(float*, int)`.\n";
  if (mentions("--expt-relaxed-constexpr")) {
    return "nvcc would leave this call out of the kernel, with no more than a warning. Add "
           "`options: [--expt-relaxed-constexpr]` to the space, or use `cuda::std` in place of `std`.\n";
  }
  if (!compiled.inputs)
    return "If a header is missing, give its folder in `include_dirs`, or the build's own in "
           "`compile_commands`.\n";
  std::set<fs::path> files;
  for (const auto& [path, hash] : compiled.inputs->user_files) files.insert(path);
  std::string advice;
  for (const Define& define : space.defines) {
    const MacroUse use = find_macro_use(define.macro, files);
    const auto is_misread = [&](const Location& place) {
      return mentions(
          fmt::format("{}({}): error: expected", fs::path(place.file).filename().string(), place.line)
              .c_str());
    };
    if (const auto constant = std::ranges::find_if(use.declarations, is_misread);
        constant != use.declarations.end()) {
      advice += fmt::format(
          "{0} declares {1}, which the space makes a macro; put that line between `#ifndef {1}` and "
          "`#endif`.\n",
          constant->text(), define.macro);
    } else if (const auto other = std::ranges::find_if(use.mentions, is_misread);
               other != use.mentions.end()) {
      advice += fmt::format(
          "The space makes {1} a macro for the whole file, host code included. If {0} means something else "
          "by that "
          "name, rename one of the two.\n",
          other->text(), define.macro);
    }
  }
  return advice;
}

}  // namespace

std::optional<std::string> signature_mismatch(const Space& space, const Step& step,
                                              const CompiledKernel& kernel) {
  if (kernel.parameters.size() != step.arguments.size() + (step.is_checker ? 1 : 0) ||
      (step.is_checker && kernel.parameters.back().bytes != sizeof(int*))) {
    return fmt::format("the kernel takes {}, but the space gives it {}{}",
                       counted(kernel.parameters.size(), "argument"), step.arguments.size(),
                       step.is_checker ? ", and then `int* wrong`" : "");
  }
  for (size_t i = 0; i < step.arguments.size(); ++i) {
    const Argument& argument = space.arguments[step.arguments[i]];
    const KernelParameter& parameter = kernel.parameters[i];
    const auto bytes = static_cast<int>(argument.bytes);
    const bool is_floating =
        argument.kind == Argument::Kind::scalar && traits_of(argument.type).is_floating();
    const bool is_opaque = parameter.kind == 'b' || argument.kind == Argument::Kind::aggregate;
    if (bytes == parameter.bytes && (is_opaque || (parameter.kind == 'f') == is_floating)) continue;
    const char* kind = parameter.kind == 'f' ? "a floating-point number" : "an integer or pointer";
    return fmt::format("argument {} ('{}') is {} of {} bytes, but the kernel takes {} of {} bytes there",
                       i + 1, argument.name, describe_passed(argument), bytes,
                       parameter.kind == 'b' ? "a value" : kind, parameter.bytes);
  }
  return std::nullopt;
}

std::string short_cause(const Compiled& compiled) {
  constexpr size_t longest = 100;
  std::string cause = compiled.cause;
  if (cause.starts_with('/')) cause.erase(0, cause.rfind('/', cause.find(": ")) + 1);
  return cause.size() <= longest ? cause : cause.substr(0, cause.rfind(' ', longest)) + " ...";
}

void require_usable(const Space& space, std::span<const Step> steps, const Compiled& compiled,
                    const std::string& what, const std::string& advice) {
  const Location where = steps.empty() ? Location{space.file.string()} : steps.front().where;
  if (compiled.blames_options && !space.options.empty())
    throw InputError(space.options_where, compiled.cause + "; correct `options`");
  if (compiled.status != Status::ok) {
    throw InputError(where, boost::trim_right_copy(fmt::format(
                                "{} does not compile:\n{}\n{}{}", what,
                                boost::trim_right_copy(compiled.log.empty() ? compiled.cause : compiled.log),
                                advice_on(space, compiled), advice)));
  }
  for (size_t i = 0; i < steps.size(); ++i) {
    if (const auto mismatch = signature_mismatch(space, steps[i], compiled.kernels[i])) {
      throw InputError(steps[i].where,
                       fmt::format("in {}, {}; make `arguments` match the kernel's signature, in its order",
                                   what, *mismatch));
    }
  }
}

}  // namespace autotune
