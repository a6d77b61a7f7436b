#include "codegen/signature.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace autotune::codegen {
namespace {

/// The argument whose value is exactly this size. Of several, the one with the size's name, or else the
/// first.
const Argument* supplier_of(const Space& space, size_t size) {
  const Argument* supplier = nullptr;
  for (const Argument& argument : space.arguments) {
    if (!argument.value || !argument.is_passed() || !argument.value->is_just(space.size_slot(size))) continue;
    if (supplier == nullptr || argument.name == space.size_names[size]) supplier = &argument;
  }
  return supplier;
}

std::string caller_type(const Argument& argument) {
  const std::string_view element = traits_of(argument.type).cpp_name;
  if (argument.value) return std::string(element);
  if (argument.texture) return "cudaTextureObject_t";
  if (argument.kind == Argument::Kind::aggregate) return fmt::format("Value<{}>", argument.bytes);
  return fmt::format("Buffer<{}{}>", argument.role == Role::input ? "const " : "", element);
}

}  // namespace

LaunchSignature launch_signature(const Space& space) {
  std::vector<const Argument*> suppliers(space.size_names.size());
  for (size_t size = 0; size < suppliers.size(); ++size) suppliers[size] = supplier_of(space, size);

  LaunchSignature signature{LocalNames(space), {}, {}, std::vector<std::string>(suppliers.size())};
  for (const Argument& argument : space.arguments) {
    LaunchArgument passed{&argument, signature.names.add(argument.name), true};
    if (const auto size = std::ranges::find(suppliers, &argument); size != suppliers.end()) {
      // Taken at full width, so that a size too large for the kernel's type is refused, not truncated.
      signature.sizes[size - suppliers.begin()] = passed.name;
      signature.declarations.push_back("long long " + passed.name);
    } else if (!argument.is_passed()) {
      passed.is_computed = false;
    } else if (!argument.value || !space.reads_parameter(*argument.value)) {
      passed.is_computed = false;
      signature.declarations.push_back(caller_type(argument) + " " + passed.name);
    }
    signature.arguments.push_back(passed);
  }
  for (size_t size = 0; size < suppliers.size(); ++size) {
    if (suppliers[size] != nullptr) continue;
    signature.sizes[size] = signature.names.add(space.size_names[size]);
    signature.declarations.push_back("long long " + signature.sizes[size]);
  }
  return signature;
}

std::string LaunchSignature::pointer_to(const Argument& buffer) const {
  auto passed = std::ranges::find(arguments, &buffer, &LaunchArgument::argument);
  if (!buffer.offset) return passed->name + ".address";
  size_t offset = 0;
  while (const std::optional<size_t> in_parent = passed->argument->offset) {
    offset += *in_parent;
    const auto member = static_cast<size_t>(passed - arguments.begin());
    passed = std::ranges::find_if(arguments, [&](const LaunchArgument& other) {
      return std::ranges::count(other.argument->members, member) > 0;
    });
  }
  return fmt::format("{}.pointer_at({})", passed->name, offset);
}

}  // namespace autotune::codegen
