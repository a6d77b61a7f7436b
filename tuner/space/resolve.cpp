#include "space/resolve.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "space/elements.hpp"
#include "space/names.hpp"
#include "space/npy.hpp"

namespace autotune {
namespace {

int64_t resolve_count(const Argument& buffer, std::span<const int64_t> values) {
  const int64_t count = buffer.count.evaluate(values);
  // Far beyond any GPU, yet sums of bytes cannot overflow.
  constexpr int64_t most = int64_t{1} << 52;
  if (count >= 0 && count <= most) return count;
  throw buffer.count.error(values, fmt::format("gives '{}' {} elements", buffer.name, count),
                           count < 0 ? "a count cannot be negative, so change it or the sizes"
                                     : "no GPU holds that many, so use smaller sizes");
}

Launch resolve_steps(const Space& space, std::span<const Step> steps, std::span<const int64_t> values) {
  Launch launch;
  std::vector<KernelArgument> arguments;
  for (const Argument& argument : space.arguments) {
    if (argument.is_buffer()) {
      arguments.push_back({.buffer = static_cast<int>(launch.counts.size())});
      launch.counts.push_back(resolve_count(argument, values));
    } else {
      arguments.push_back({.bytes = encode_element(*argument.value, argument.type, values)});
    }
  }
  for (const Step& step : steps) {
    KernelCall& call = launch.calls.emplace_back();
    call.geometry = resolve_geometry(step.launch, values);
    for (const size_t index : step.arguments) call.arguments.push_back(arguments[index]);
  }
  return launch;
}

FileData resolve_data(const DataFile& file, const Argument& buffer, std::span<const int64_t> values) {
  FileData data = locate_npy_data(file, buffer.type);
  const int64_t count = resolve_count(buffer, values);
  if (data.count == count) return data;
  throw InputError(
      file.where,
      fmt::format("'{}' has {}, but the count of '{}', {}, is {}; make them agree at every size", data.path,
                  counted(data.count, "element"), buffer.name, excerpt(buffer.count.text()), count));
}

double resolve_bound(const Expression& bound, ElementType type, std::span<const int64_t> values) {
  encode_element(bound, type, values);  // it must fit
  if (traits_of(type).is_floating()) {
    const double value = bound.evaluate_real(values);
    if (std::isinf(value)) throw bound.error(values, "is infinite", "give `uniform` finite bounds");
    return value;
  }
  // Fill holds bounds as doubles, which must not round beyond the bound.
  const int64_t value = bound.evaluate(values);
  const auto rounded = static_cast<double>(value);
  const bool grew = std::abs(static_cast<long double>(rounded)) > std::abs(static_cast<long double>(value));
  return grew ? std::nextafter(rounded, 0.0) : rounded;
}

/// The statements that compute `data[i]`.
std::string fill_statements(const Expression& value, ElementType type,
                            const std::function<std::string(Slot)>& code_of) {
  const ElementTraits& traits = traits_of(type);
  if (!traits.is_floating()) {
    const auto [lowest, highest] = integer_range(type);
    return fmt::format(R"(const ::tuned::detail::Checked result = {};
    if (!result.ok || result.value < {} || result.value > {}) __trap();
    data[i] = static_cast<{}>(result.value);)",
                       value.to_cpp(code_of), integer_literal(lowest), highest, traits.cpp_name);
  }
  return fmt::format(R"(const double result = {};
    const auto element = static_cast<{}>(result);
    if (!isfinite(static_cast<{}>(element)){}) __trap();
    data[i] = element;)",
                     value.to_real_cpp(code_of), traits.cpp_name, traits.bytes == 8 ? "double" : "float",
                     value.names_infinity() ? " && !isinf(result)" : "");
}

}  // namespace

std::string cpp_value(const Space& space, size_t parameter, int64_t value) {
  const bool is_integer = space.parameters.at(parameter).kind == ValueKind::integer;
  return is_integer ? integer_literal(value) : to_text(space.value_of(parameter, value));
}

std::string instantiate(const Space& space, const KernelName& kernel, const Config& config) {
  std::string name = kernel.texts.at(0);
  for (size_t i = 0; i < kernel.parameters.size(); ++i) {
    const Slot slot = kernel.parameters[i];
    name += cpp_value(space, slot, config.at(slot)) + kernel.texts.at(i + 1);
  }
  return name;
}

std::string define_lines(const Space& space, const Config& config, const Device& device) {
  const std::vector<int64_t> values = space.bind(config, {}, device);
  const auto spell = [&](const Define& define) {
    if (define.text) return instantiate(space, *define.text, config);
    for (const Slot slot : define.value.slots()) {
      if (slot < space.size_slot(0) && define.value.is_just(slot))
        return cpp_value(space, slot, values[slot]);
    }
    return integer_literal(define.value.evaluate(values));
  };
  std::string lines;
  for (const Define& define : space.defines)
    lines += fmt::format("#define {} {}\n", define.macro, spell(define));
  for (const std::string& line : space.preamble) lines += line + '\n';
  return lines;
}

Geometry resolve_geometry(const LaunchSpec& launch, std::span<const int64_t> values) {
  const auto evaluate = [&](const Expression& expression) { return expression.evaluate(values); };
  Geometry geometry;
  std::ranges::transform(launch.grid, geometry.grid.begin(), evaluate);
  std::ranges::transform(launch.block, geometry.block.begin(), evaluate);
  geometry.shared_bytes = evaluate(launch.shared_bytes);
  geometry.cache = static_cast<CacheConfig>(evaluate(launch.cache));
  if (launch.carveout) {
    const int64_t percent = evaluate(*launch.carveout);
    if (percent < -1 || percent > 100) {
      throw launch.carveout->error(values, fmt::format("gives a carveout of {}", percent),
                                   "keep it within 0 to 100 per cent, or -1 for the driver's choice");
    }
    geometry.carveout = static_cast<int>(percent);
  }
  return geometry;
}

std::optional<std::string> exceeded_limit(const Geometry& geometry, const Device& device) {
  std::optional<std::string> cause;
  const auto check = [&](std::string_view what, int64_t value, int64_t lowest, int64_t highest) {
    if (cause || (value >= lowest && value <= highest)) return;
    cause = fmt::format("{} is {}, {} the limit of {}", what, value, value < lowest ? "below" : "over",
                        std::clamp(value, lowest, highest));
  };
  const auto& [x, y, z] = geometry.block;
  check("block.x", x, 1, device.max_threads_per_block);
  check("block.y", y, 1, device.max_threads_per_block);
  check("block.z", z, 1, 64);
  if (!cause) check("the number of threads in a block", x * y * z, 1, device.max_threads_per_block);
  check("grid.x", geometry.grid[0], 0, (int64_t{1} << 31) - 1);
  check("grid.y", geometry.grid[1], 0, 65535);
  check("grid.z", geometry.grid[2], 0, 65535);
  check("shared_bytes", geometry.shared_bytes, 0, device.max_shared_per_block);
  return cause;
}

Launch resolve_launch(const Space& space, const Config& config, const Size& size, const Device& device) {
  return resolve_steps(space, space.steps, space.bind(config, size, device));
}

static Fill resolve_fill(const Argument& argument, std::span<const int64_t> values) {
  const FillSpec& spec = argument.fill;
  Fill fill{.kind = spec.kind};
  if (spec.kind == Fill::Kind::constant) fill.element = encode_element(spec.value, argument.type, values);
  if (spec.kind == Fill::Kind::file) fill.file = resolve_data(spec.file, argument, values);
  if (spec.kind == Fill::Kind::uniform) {
    fill.low = resolve_bound(spec.low, argument.type, values);
    fill.high = resolve_bound(spec.high, argument.type, values);
    if (fill.low > fill.high) {
      throw spec.high.error(values, fmt::format("is below the lower bound {}", fill.low),
                            "write [low, high]");
    }
  }
  if (spec.kind == Fill::Kind::generated) {
    fill.values.assign(values.begin(), values.end() - 1);
    // A mistake at either end gets its values named here, where the generator could only trap.
    const int64_t count = resolve_count(argument, values);
    std::vector<int64_t> probe(values.begin(), values.end());
    for (const int64_t index : {int64_t{0}, count - 1}) {
      probe.back() = index;
      if (count > 0) encode_element(spec.value, argument.type, probe);
    }
  }
  return fill;
}

Workload resolve_workload(const Space& space, const Config& default_config, const Size& size,
                          const Device& device) {
  const std::vector<int64_t> values = space.bind(default_config, size, device);
  Workload workload{.cold_l2 = space.measure.cold_l2};
  bool needs_reference = false;
  for (const Argument& argument : space.arguments) {
    if (!argument.is_buffer()) continue;
    Buffer buffer{.name = argument.name,
                  .type = argument.type,
                  .count = resolve_count(argument, values),
                  .role = argument.role,
                  .fill = resolve_fill(argument, values),
                  .tolerance = argument.tolerance};
    if (argument.expected) buffer.expected = resolve_data(*argument.expected, argument, values);
    needs_reference = needs_reference || (buffer.is_result() && !buffer.expected);
    workload.buffers.push_back(std::move(buffer));
  }
  if (needs_reference) {
    workload.reference = resolve_steps(
        space, space.reference ? std::span(&space.reference->step, 1) : std::span(space.steps), values);
  }
  return workload;
}

std::string fill_source(const Space& space, const Argument& argument) {
  const ElementTraits& type = traits_of(argument.type);
  const auto code_of = [&](Slot slot) {
    return slot == space.index_slot() ? "i" : fmt::format("value{}", slot);
  };
  std::string parameters;
  for (Slot slot = 0; slot < space.index_slot(); ++slot) parameters += ", long long " + code_of(slot);
  return fmt::format(R"({}{}
extern "C" __global__ void autotune_fill({}* data, long long count{}) {{
  const long long stride = static_cast<long long>(gridDim.x) * blockDim.x;
  for (long long i = static_cast<long long>(blockIdx.x) * blockDim.x + threadIdx.x; i < count; i += stride) {{
    {}
  }}
}}
)",
                     type.header.empty() ? "" : fmt::format("#include <{}>\n", type.header),
                     checked_arithmetic_source(), type.cpp_name, parameters,
                     fill_statements(argument.fill.value, argument.type, code_of));
}

}  // namespace autotune
