#include "codegen/runtime_files.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <map>

#include "codegen/namespaces.hpp"
#include "embedded/runtime_buffer.hpp"
#include "embedded/runtime_context.hpp"
#include "embedded/runtime_cost_rules.hpp"
#include "embedded/runtime_devices.hpp"
#include "embedded/runtime_graph_cache.hpp"
#include "embedded/runtime_kernel_address.hpp"
#include "embedded/runtime_launch.hpp"
#include "embedded/runtime_launch_rules.hpp"
#include "embedded/runtime_loop.hpp"
#include "embedded/runtime_planner.hpp"
#include "embedded/runtime_program.hpp"
#include "embedded/runtime_scratch.hpp"
#include "embedded/runtime_selection.hpp"
#include "embedded/runtime_shape.hpp"
#include "embedded/runtime_small_map.hpp"
#include "embedded/runtime_symbols.hpp"
#include "embedded/runtime_types.hpp"
#include "expr/expression.hpp"

namespace autotune::codegen {
namespace {

const std::map<std::string_view, std::string_view>& runtime_sources() {
  static const std::string arithmetic = checked_arithmetic_source();
  static const std::map<std::string_view, std::string_view> sources{
      {"checked_arithmetic.hpp", arithmetic},
      {"buffer.cuh", embedded::runtime_buffer},
      {"context.cuh", embedded::runtime_context},
      {"cost_rules.hpp", embedded::runtime_cost_rules},
      {"devices.cuh", embedded::runtime_devices},
      {"graph_cache.cuh", embedded::runtime_graph_cache},
      {"kernel_address.cuh", embedded::runtime_kernel_address},
      {"launch.cuh", embedded::runtime_launch},
      {"launch_rules.hpp", embedded::runtime_launch_rules},
      {"loop.cuh", embedded::runtime_loop},
      {"planner.cuh", embedded::runtime_planner},
      {"program.cuh", embedded::runtime_program},
      {"scratch.cuh", embedded::runtime_scratch},
      {"selection.hpp", embedded::runtime_selection},
      {"shape.cuh", embedded::runtime_shape},
      {"small_map.hpp", embedded::runtime_small_map},
      {"symbols.cuh", embedded::runtime_symbols},
      {"types.hpp", embedded::runtime_types},
  };
  return sources;
}

}  // namespace

const std::string& runtime_namespace() {
  static const std::string name = [] {
    std::string all;
    for (const auto& [file, text] : runtime_sources()) all += text;
    return with_hash_of("tuned", all);
  }();
  return name;
}

std::string runtime_file(std::string_view name) {
  std::string text(runtime_sources().at(name));
  boost::erase_first(text, "#pragma once\n");
  boost::replace_all(text, "namespace tuned", "namespace " + runtime_namespace());
  return guarded(fmt::format("{}{}", name.substr(0, name.find('.')),
                             runtime_namespace().substr(runtime_namespace().find('_'))),
                 text);
}

}  // namespace autotune::codegen
