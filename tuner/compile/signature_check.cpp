#include "compile/signature_check.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "compile/standard_headers.hpp"

namespace autotune {
namespace {

std::string describe_passed(const Argument& argument) {
  if (argument.kind == Argument::Kind::scalar)
    return "a scalar " + std::string(traits_of(argument.type).name);
  if (argument.kind == Argument::Kind::aggregate) return "a struct or vector";
  return argument.texture ? "a texture object" : "a pointer";
}

}  // namespace

std::optional<std::string> signature_mismatch(const Space& space, const Step& step,
                                              const CompiledKernel& kernel) {
  if (kernel.parameters.size() != step.arguments.size()) {
    return fmt::format("the kernel takes {}, but the space gives it {}",
                       counted(kernel.parameters.size(), "argument"), step.arguments.size());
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

void require_usable(const Space& space, std::span<const Step> steps, const Compiled& compiled,
                    const std::string& what) {
  const Location where = steps.empty() ? Location{space.file.string()} : steps.front().where;
  if (compiled.log.starts_with("nvrtc: error") && !space.options.empty())
    throw InputError(space.options_where, compiled.cause + "; correct `options`, which must be NVRTC's");
  if (compiled.status != Status::ok) {
    throw InputError(
        where, fmt::format("{} does not compile:\n{}{}", what,
                           compiled.log.empty() ? compiled.cause : compiled.log, advice_on(compiled.log)));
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
