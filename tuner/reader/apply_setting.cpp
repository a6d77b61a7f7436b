#include "reader/apply_setting.hpp"

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>

#include "expr/names.hpp"
#include "reader/instance_reading.hpp"

namespace autotune {

void apply_setting(const Space& space, const std::string& setting, Config& config, Size& size) {
  const Location where{excerpt(setting)};
  const size_t equals = setting.find('=');
  if (equals == std::string::npos) throw InputError(where, "is not a setting; write name=value");
  std::vector<std::string> names;
  std::ranges::transform(space.parameters, std::back_inserter(names), &Parameter::name);
  std::ranges::copy(space.size_names, std::back_inserter(names));
  const std::string name = boost::trim_copy(setting.substr(0, equals));
  const size_t index = read_choice({SpaceNode::Kind::scalar, where, name, "name"}, names);

  const Reading reading{space};
  SpaceNode value{SpaceNode::Kind::scalar, where, boost::trim_copy(setting.substr(equals + 1)), name};
  if (index < space.parameters.size()) {
    config.at(index) = read_parameter_value(reading, index, value);
  } else {
    size.at(index - space.parameters.size()) = reading.integer(value);
  }
}

}  // namespace autotune
