#include "init/draft.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <map>
#include <regex>
#include <set>

#include "expr/names.hpp"
#include "init/usage.hpp"
#include "space/document.hpp"

namespace autotune::init {
namespace {

/// `block_size` for `BLOCK_SIZE` or `kBlockSize`.
std::string snake_case(const std::string& name) {
  static const std::regex prefix("^k(?=[A-Z])|^_+");
  static const std::regex hump("([a-z0-9])([A-Z])");
  return boost::to_lower_copy(std::regex_replace(std::regex_replace(name, prefix, ""), hump, "$1_$2"));
}

bool sounds_like(const std::string& name, const char* pattern) {
  return std::regex_match(snake_case(name), std::regex(pattern));
}

std::vector<std::string> as_texts(const std::set<int64_t>& numbers) {
  std::vector<std::string> texts(numbers.size());
  std::ranges::transform(numbers, texts.begin(), [](int64_t number) { return std::to_string(number); });
  return texts;
}

/// The type's name in a space, or `unknown` if it is neither a number nor a vector type.
std::string type_name(const std::string& type) {
  const std::optional<VectorType> vector = parse_vector_type(type);
  if (!vector) return unknown;
  return vector->lanes > 1 ? yaml_scalar(type) : std::string(traits_of(vector->type).name);
}

bool is_integer(const std::string& type) {
  const auto element = parse_element_type(type);
  return element && !traits_of(*element).is_floating() && *element != ElementType::boolean;
}

class Drafter {
 public:
  Drafter(const Kernel& kernel, const std::vector<Macro>& macros) : kernel_(kernel) {
    for (const char axis : {'x', 'y', 'z'}) axes_.push_back(use_of_axis(kernel, axis));
    while (axes_.size() > 1 && !axes_.back().has_block_index && !axes_.back().has_thread_index)
      axes_.pop_back();
    // A parameter must not have a macro's name: the macro would replace it in the generated code.
    for (const Macro& macro : macros) names_.insert(macro.name);
    for (const Declaration& argument : kernel.arguments) {
      argument_names_.push_back(claim(argument.name.empty() ? "argument" : argument.name));
    }
    name_kernel();
    for (const Macro& macro : macros) add_macro(macro);
    find_sizes();
    plan_launch();
    for (size_t i = 0; i < kernel.arguments.size(); ++i) {
      draft_.arguments.push_back(kernel.arguments[i].pointers > 0 ? buffer(i) : scalar(i));
    }
  }

  const Draft& draft() const { return draft_; }

 private:
  /// Reserves and returns a name close to this one that is legal in a space and not yet used.
  std::string claim(std::string name) {
    if (!is_name(name) || name.find_first_of(":.") != std::string::npos) name = "value";
    while (name_problem(name) || name == "i" || name == "null" || !names_.insert(name).second) name += "_";
    return name;
  }

  std::string add_parameter(const std::string& origin, std::vector<std::string> values, std::string first) {
    draft_.parameters.push_back(
        {claim(snake_case(origin)), origin, std::move(values), std::move(first), "the values"});
    return draft_.parameters.back().name;
  }

  std::string add_integer(const std::string& origin, std::optional<int64_t> stated) {
    std::set<int64_t> values{1, 2, 4, 8};
    if (stated > 8) values = {*stated % 2 == 0 ? *stated / 2 : *stated, *stated * 2};
    if (stated) values.insert(*stated);
    if (stated) stated_[origin] = *stated;
    return add_parameter(origin, as_texts(values), std::to_string(stated.value_or(1)));
  }

  DraftParameter* parameter_from(const std::string& origin) {
    const auto found = std::ranges::find(draft_.parameters, origin, &DraftParameter::origin);
    return origin.empty() || found == draft_.parameters.end() ? nullptr : &*found;
  }

  std::string template_argument(const Declaration& parameter, Tokens& guesses, Tokens& gaps) {
    const std::string stated = spelled(parameter.default_value);
    if (parameter.type == "typename") {
      const bool is_data = std::ranges::count(kernel_.arguments, parameter.name, &Declaration::type) > 0;
      std::string type = types_.contains(stated) ? types_.at(stated) : stated;
      if (type.empty()) {
        type = is_data ? "float" : unknown;
        if (is_data) guesses.push_back("float for " + parameter.name);
        if (!is_data) gaps.push_back("a type for " + parameter.name);
      }
      return types_[parameter.name] = type;
    }
    if (parameter.type == "bool") {
      std::string name =
          add_parameter(parameter.name, {"false", "true"}, stated == "true" ? "true" : "false");
      draft_.parameters.back().note = "both give the same results";
      return name;
    }
    if (is_integer(parameter.type) || parameter.type == "auto") {
      return add_integer(parameter.name, integer_of(parameter.default_value));
    }
    if (stated.empty()) gaps.push_back(fmt::format("a {} for {}", parameter.type, parameter.name));
    return stated.empty() ? unknown : stated;
  }

  void name_kernel() {
    std::vector<Declaration> parameters = kernel_.template_parameters;
    // Some trailing template parameters keep their defaults. Unnamed ones are for SFINAE, and other defaults
    // may use names that only the kernel's scope sees.
    const auto keeps_default = [&](const Declaration& last) {
      const bool is_data = std::ranges::count(kernel_.arguments, last.name, &Declaration::type) > 0;
      const bool is_tuned = last.type == "bool" || (is_integer(last.type) && integer_of(last.default_value));
      return !last.default_value.empty() && (last.name.empty() || (!is_data && !is_tuned));
    };
    while (!parameters.empty() && keeps_default(parameters.back())) parameters.pop_back();
    std::vector<std::string> arguments;
    Tokens guesses;
    Tokens gaps;
    arguments.reserve(parameters.size());
    for (const Declaration& parameter : parameters)
      arguments.push_back(template_argument(parameter, guesses, gaps));
    draft_.kernel = {kernel_.template_parameters.empty()
                         ? kernel_.name
                         : fmt::format("{}<{}>", kernel_.name, fmt::join(arguments, ", ")),
                     fmt::format("{}", fmt::join(gaps.empty() ? guesses : gaps, "; "))};
  }

  void add_macro(const Macro& macro) {
    const bool is_switch = macro.value <= 1 && (macro.is_condition || macro.value == 0 ||
                                                sounds_like(macro.name, "(use|enable|with)_.*"));
    const std::string name = is_switch ? add_parameter(macro.name, {"0", "1"}, std::to_string(macro.value))
                                       : add_integer(macro.name, macro.value);
    draft_.defines.push_back(fmt::format("{}: {}", macro.name, name));
  }

  std::string type_of(const Declaration& argument) const {
    return types_.contains(argument.type) ? types_.at(argument.type) : argument.type;
  }

  void find_sizes() {
    extents_.resize(axes_.size());
    for (size_t i = 0; i < kernel_.arguments.size(); ++i) {
      const Declaration& argument = kernel_.arguments[i];
      if (argument.pointers > 0 || !is_integer(type_of(argument))) continue;
      bool is_size = sounds_like(argument.name,
                                 "[mnk]|n_?[xyz]|(n_?|num_?)?(rows|cols|columns|elements|elems|items)|numel|"
                                 "width|height|depth|(.*_)?(size|count|len|length)");
      for (size_t axis = 0; axis < axes_.size(); ++axis) {
        if (!has_token(axes_[axis].bounds, argument.name)) continue;
        is_size = true;
        if (extents_[axis].empty()) extents_[axis] = argument_names_[i];
      }
      if (is_size) sizes_.push_back(argument_names_[i]);
    }
    if (sizes_.size() == 1 && axes_.size() == 1) extents_[0] = sizes_[0];
    const char* values = sizes_.size() == 1 ? "[2**16, 2**20, 2**24]" : "[1024, 4096]";
    for (const std::string& size : sizes_) {
      draft_.sizes.push_back(
          {fmt::format("{}: {}", size, sizes_.size() > 2 ? "[256]" : values), "the sizes that you run"});
    }
  }

  /// The template parameter or macro that the kernel seems to use as its block size along an axis.
  DraftParameter* block_parameter(size_t axis) {
    const bool is_flat = axes_.size() == 1;
    if (DraftParameter* bound = parameter_from(spelled(kernel_.most_threads)); bound != nullptr && is_flat)
      return bound;
    const std::string pattern =
        std::string("(block(_?size|_?dim|_threads)?|(n_?|num_)?threads(_per_block)?|tpb|bs|nt)") +
        (is_flat ? "(_x)?" : std::string("_") + "xyz"[axis]);
    for (DraftParameter& parameter : draft_.parameters) {
      if (!parameter.origin.empty() && sounds_like(parameter.origin, pattern.c_str())) return &parameter;
    }
    const AxisUse& use = axes_[axis];
    return !use.has_block_dim && use.has_thread_index && use.factors.size() == 1
               ? parameter_from(use.factors[0])
               : nullptr;
  }

  /// The expression for the block's extent.
  std::string plan_block(size_t axis) {
    const AxisUse& use = axes_[axis];
    const std::optional<int64_t> bound = integer_of(kernel_.most_threads);
    DraftParameter* parameter = block_parameter(axis);
    if (parameter == nullptr && !use.has_block_dim && use.has_thread_index) {
      return integer_of(use.factors) ? std::to_string(*integer_of(use.factors)) : unknown;
    }
    if (parameter == nullptr && !use.has_thread_index && (axis > 0 || use.has_block_index)) return "1";
    if (parameter == nullptr) {
      const std::string name = axes_.size() == 1 ? "block_size" : std::string("block_") + "xyz"[axis];
      parameter = &draft_.parameters.emplace_back(DraftParameter{.name = claim(name), .note = "the values"});
    }
    std::set<int64_t> values{32, 64, 128, 256, 512, 1024};
    int64_t usual = std::min<int64_t>(256, bound.value_or(256));
    if (axes_.size() > 1) {
      values = {4, 8, 16, 32};
      usual = axes_.size() == 2 && bound.value_or(256) >= 256 ? 16 : 4;
    }
    if (stated_.contains(parameter->origin)) usual = stated_.at(parameter->origin);
    std::erase_if(values, [&](int64_t value) { return value > bound.value_or(value); });
    values.insert(usual);
    parameter->values = as_texts(values);
    parameter->default_value = std::to_string(usual);
    return parameter->name;
  }

  std::string plan_grid(size_t axis, const std::string& block) {
    const AxisUse& use = axes_[axis];
    if (axis > 0 && !use.has_block_index) return "1";
    if (extents_[axis].empty() || block == unknown) return unknown;
    if (!use.has_block_index && use.has_thread_index) return "1";
    std::vector<std::string> tile;
    for (const std::string& factor : use.factors) {
      if (const DraftParameter* parameter = parameter_from(factor)) tile.push_back(parameter->name);
      if (factor.starts_with("blockDim")) tile.push_back(block);
      if (const auto number = integer_of({&factor, 1})) tile.push_back(std::to_string(*number));
    }
    // The kernel uses one block for each item, such as each row.
    if (use.has_block_index && use.factors.empty() && !use.is_strided) return extents_[axis];
    if (tile.empty()) tile.push_back(block);
    std::string blocks = fmt::format("ceil_div({}, {})", extents_[axis], fmt::join(tile, " * "));
    if (!use.is_strided || axes_.size() > 1) return blocks;
    draft_.parameters.push_back({claim("blocks_per_sm"),
                                 "",
                                 {"2", "4", "8", "16", "32"},
                                 "8",
                                 "the kernel loops over the grid, so any grid will do"});
    return fmt::format("min({}, device.sm_count * {})", blocks, draft_.parameters.back().name);
  }

  void plan_launch() {
    std::vector<std::string> block;
    std::vector<std::string> grid;
    for (size_t axis = 0; axis < axes_.size(); ++axis) {
      block.push_back(plan_block(axis));
      grid.push_back(plan_grid(axis, block.back()));
    }
    const auto entry = [](const char* key, const std::vector<std::string>& axes, const char* guess,
                          const char* gap) {
      const std::string text = fmt::format("{}", fmt::join(axes, "\", \""));
      return Entry{fmt::format("{}: {}", key, axes.size() == 1 ? text : "[\"" + text + "\"]"),
                   text.find(unknown) == std::string::npos ? guess : gap};
    };
    draft_.launch = {entry("block", block, "", "the threads in a block"),
                     entry("grid", grid, "these blocks cover the data", "the number of blocks")};
    if (has_token(kernel_.body, "extern") && has_token(kernel_.body, "__shared__")) {
      draft_.launch.push_back(
          {std::string("shared_bytes: ") + unknown, "the bytes of `extern __shared__` memory"});
    }
    if (block.size() > 1 && !has_token(block, unknown)) {
      draft_.constraints.push_back({fmt::format("{} <= {}", fmt::join(block, " * "),
                                                integer_of(kernel_.most_threads).value_or(1024))});
    }
  }

  Entry scalar(size_t index) const {
    const std::string& name = argument_names_[index];
    const std::string type = type_of(kernel_.arguments[index]);
    const auto elements = parse_vector_type(type);
    if (!elements) {
      return {fmt::format("{{name: {}, fields: [{}]}}", name, unknown),
              fmt::format("the members of the {}, each like an argument; if it is no struct, a `type` and a "
                          "`value` instead",
                          type)};
    }
    const auto text = [&](std::string_view value) {
      return fmt::format("{{name: {}, type: {}, value: {}}}", name, type_name(type), value);
    };
    if (has_token(sizes_, name)) return {text(name)};
    if (elements->type == ElementType::boolean) return {text("true"), "the value"};
    if (traits_of(elements->type).is_floating()) return {text("0.5"), "the value"};
    // The value is not guessed, since a wrong stride or offset would send the kernel out of bounds.
    return {text(unknown), "the value of " + name};
  }

  /// One element for each position in the grid, if every size is an axis's extent.
  std::string element_count() const {
    const bool is_elementwise = std::ranges::is_permutation(sizes_, extents_);
    return is_elementwise ? fmt::format("{}", fmt::join(sizes_, " * ")) : unknown;
  }

  Entry buffer(size_t index) const {
    const Declaration& pointer = kernel_.arguments[index];
    const std::string& name = argument_names_[index];
    const std::string pointee = type_of(pointer) + std::string(pointer.pointers - 1, '*');
    const auto elements = parse_vector_type(pointee);
    const BufferUse use = use_of(kernel_, pointer);
    const std::string count = use.is_one_element ? "1" : element_count();
    std::string note = count == unknown ? "the elements of " + name : "the count";

    std::string rest = "role: output";
    if (use.is_read || !use.is_written) {
      const bool is_real =
          !elements || traits_of(elements->type).is_floating() || elements->type == ElementType::boolean;
      rest = fmt::format("role: {}, fill: {}", use.is_written ? "inout" : "input",
                         is_real ? "uniform" : "{uniform: [0, 9]}");
    }
    if (!pointer.is_const && count.find(unknown) == std::string::npos) note += " and the role";
    if (!elements) note = fmt::format("the numbers that a {} is made of, and their count", pointee);
    if (elements && elements->lanes % 2 == 0) {
      rest += fmt::format(", align: {}", std::min(16, elements->lanes * traits_of(elements->type).bytes));
    }
    return {fmt::format("{{name: {}, type: {}, count: {}, {}}}", name, type_name(pointee), count, rest),
            note};
  }

  const Kernel& kernel_;
  std::vector<AxisUse> axes_;
  std::set<std::string> names_;
  std::vector<std::string> argument_names_;
  std::map<std::string, std::string> types_;  ///< for the template's type parameters
  std::map<std::string, int64_t> stated_;     ///< the values that the source itself gives the parameters
  std::vector<std::string> sizes_;
  std::vector<std::string> extents_;  ///< the size that each axis covers; empty if unknown
  Draft draft_;
};

}  // namespace

Draft draft_space(const Kernel& kernel, const std::vector<Macro>& macros) {
  return Drafter(kernel, macros).draft();
}

}  // namespace autotune::init
