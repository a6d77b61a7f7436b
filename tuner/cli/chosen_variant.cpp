#include "cli/chosen_variant.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "measure/failure_text.hpp"
#include "reader/apply_setting.hpp"
#include "records/record.hpp"
#include "space/resolve.hpp"
#include "space/valid_set.hpp"

namespace autotune {

const Space& chosen_instance(const SpaceFile& file, const Arguments& arguments) {
  if (file.instances.front().instance.empty() && arguments.has("instance")) {
    throw InputError({file.path.string()}, "has no `instances`; leave out --instance");
  }
  std::vector<std::string> names;
  names.reserve(file.instances.size());
  for (const Space& space : file.instances) names.push_back(space.instance);
  return *std::ranges::find(file.instances, arguments.choice("instance", names), &Space::instance);
}

ChosenVariant chosen_variant(const Space& space, const Device& device, const Arguments& arguments) {
  const Config fallback = default_config(space, device);
  Config config = fallback;
  Size size = space.sizes.back();
  const auto apply_settings = [&] {
    if (!arguments.has("set")) return;
    for (const std::string& setting : arguments.options.at("set"))
      apply_setting(space, setting, config, size);
  };
  apply_settings();
  const std::vector<Record> records = read_records(arguments.out());
  const Record* record = find_record(records, space.name, device);
  const Incumbents incumbents(space, record != nullptr ? record->find_instance(space.instance) : nullptr);
  const size_t tuned = space.index_of(size);
  config = (tuned < space.sizes.size() ? incumbents.at[tuned].winner : incumbents.best).value_or(fallback);
  apply_settings();

  const std::string title = fmt::format("{} with {}{}", space.title(), to_text(space.describe(config)),
                                        at_size(space.describe_size(size)));
  if (!size_is_allowed(space, size, device) || !is_valid_at(space, config, size, device)) {
    throw InputError(title +
                     " breaks the space's `requires` or `constraints`; choose other values with --set");
  }
  // Called only for the errors that they throw if this size cannot be set up.
  require_launchable_helpers(space, resolve_workload(space, fallback, size, device), size, device);
  resolve_launch(space, config, size, device);
  return {config, size, fallback, title};
}

}  // namespace autotune
