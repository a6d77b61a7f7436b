#include "space/space.hpp"

#include <algorithm>

namespace autotune {

std::vector<int64_t> Space::bind(const Config& config, const Size& size, const Device& device) const {
  std::vector<int64_t> values(index_slot() + 1);
  std::ranges::copy(config, values.begin());
  std::ranges::copy(size, values.begin() + size_slot(0));
  std::ranges::transform(device_limits, values.begin() + device_slot(0),
                         [&](const DeviceLimit& limit) { return device.*limit.member; });
  return values;
}

std::vector<Expression> LaunchSpec::expressions() const {
  return {grid[0],      grid[1],    grid[2],
          block[0],     block[1],   block[2],
          shared_bytes, cache,      carveout.value_or(Expression::constant(-1)),
          cluster[0],   cluster[1], cluster[2],
          cooperative};
}

std::string KernelName::spelled(const std::function<std::string(Slot)>& spell) const {
  std::string text = texts.at(0);
  for (size_t i = 0; i < parameters.size(); ++i) text += spell(parameters[i]) + texts.at(i + 1);
  return text;
}

std::string Space::text_of(const KernelName& kernel) const {
  return kernel.spelled([&](Slot slot) { return parameters[slot].name; });
}

std::vector<const Argument*> Space::buffers() const {
  std::vector<const Argument*> all;
  for (const Argument& argument : arguments) {
    if (argument.is_buffer()) all.push_back(&argument);
  }
  return all;
}

std::vector<const Helper*> Space::helpers() const {
  std::vector<const Helper*> all;
  all.reserve(setup.size() + 2);
  for (const Helper& helper : setup) all.push_back(&helper);
  if (checker) all.push_back(&*checker);
  if (reference) all.push_back(&*reference);
  return all;
}

bool Space::reads_parameter(const Expression& expression) const {
  return !expression.slots().empty() && expression.slots().front() < size_slot(0);
}

std::string Space::title() const { return instance.empty() ? name : name + "::" + instance; }

Value Space::value_of(size_t parameter, int64_t value) const {
  switch (parameters.at(parameter).kind) {
    case ValueKind::boolean:
      return value != 0;
    case ValueKind::word:
      return words.at(value);
    default:
      return value;
  }
}

Settings Space::describe(const Config& config) const {
  Settings settings;
  for (size_t i = 0; i < parameters.size(); ++i) {
    settings.entries.emplace_back(parameters[i].name, value_of(i, config.at(i)));
  }
  return settings;
}

Settings Space::describe_size(const Size& size) const {
  Settings settings;
  for (size_t i = 0; i < size_names.size(); ++i) settings.entries.emplace_back(size_names[i], size.at(i));
  return settings;
}

std::optional<Config> Space::find_config(const Settings& settings) const {
  if (settings.entries.size() != parameters.size()) return {};
  Config config;
  for (const Parameter& parameter : parameters) {
    const Value* wanted = settings.find(parameter.name);
    if (wanted == nullptr) return {};
    const auto found = std::ranges::find_if(
        parameter.values, [&](int64_t value) { return value_of(config.size(), value) == *wanted; });
    if (found == parameter.values.end()) return {};
    config.push_back(*found);
  }
  return config;
}

std::optional<Size> Space::find_size(const Settings& settings) const {
  if (settings.entries.size() != size_names.size()) return {};
  Size size;
  for (const std::string& size_name : size_names) {
    const auto* value = std::get_if<int64_t>(settings.find(size_name));
    if (value == nullptr) return {};
    size.push_back(*value);
  }
  return size;
}

std::vector<CompilerOption> Space::all_options() const {
  std::vector<CompilerOption> all = build.options;
  for (const fs::path& folder : include_dirs)
    all.push_back({"-I", fs::absolute(folder).lexically_normal(), CompilerOption::Kind::folder});
  for (const fs::path& folder : system_dirs)
    all.push_back({"-isystem", fs::absolute(folder).lexically_normal(), CompilerOption::Kind::system_folder});
  all.insert(all.end(), options.begin(), options.end());
  return all;
}

bool Space::is_tuned(const Define& define) const {
  return std::ranges::any_of(
      define.slots(), [&](Slot slot) { return slot < size_slot(0) && parameters[slot].values.size() > 1; });
}

Config Space::instantiation_of(Config config) const {
  for (size_t i = 0; i < config.size(); ++i) {
    if (!parameters[i].is_compiled) config[i] = 0;
  }
  return config;
}

size_t Space::index_of(const Size& size) const {
  return has_shapes() ? std::ranges::find(shapes, size, &Shape::size) - shapes.begin()
                      : std::ranges::find(sizes, size) - sizes.begin();
}

Space Space::with_shapes_as_sizes() const {
  Space wide = *this;
  for (size_t index = sizes.size(); index < shapes.size(); ++index) wide.sizes.push_back(size_at(index));
  wide.shapes.clear();
  return wide;
}

}  // namespace autotune
