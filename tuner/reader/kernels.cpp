// Reads how kernels are compiled.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "expr/lexer.hpp"
#include "expr/names.hpp"
#include "expr/parser.hpp"
#include "reader/instance_reading.hpp"
#include "space/compiler_option.hpp"

namespace autotune {
namespace {

void add_include_dir(Reading& reading, const SpaceNode& node, const std::string& folder) {
  reading.space.include_dirs.push_back(reading.path(node, folder, fs::file_type::directory));
  if (folder.starts_with('/')) reading.space.absolute_dirs.emplace_back(folder);
}

void read_options(Reading& reading, const std::vector<SpaceNode>& items) {
  if (items.empty()) return;
  reading.space.options_where = items.front().where;
  std::vector<std::string> words;
  for (const SpaceNode& item : items) {
    const std::string& text = words.emplace_back(item.scalar());
    const bool is_stray = words.size() == 1 && !text.starts_with('-');
    if (text.empty() || is_stray || std::ranges::any_of(text, [](unsigned char c) { return c < ' '; }))
      item.refuse(fmt::format("{} is not a compiler option; write one like --use_fast_math", excerpt(text)));
  }
  for (const CompilerOption& option : parse_options(words)) {
    if (!option.is_folder()) {
      reading.space.options.push_back(option);
      continue;
    }
    const auto item =
        std::ranges::find_if(items, [&](const SpaceNode& node) { return node.text.ends_with(option.value); });
    if (option.kind == CompilerOption::Kind::folder) {
      add_include_dir(reading, *item, option.value);
    } else {
      reading.space.system_dirs.push_back(reading.path(*item, option.value, fs::file_type::directory));
    }
  }
}

/// `0.5f` and `1E-3`, and also `1.0`, which an expression would take for the integer 1.
bool is_floating_literal(std::string_view number) try {
  const auto has = [&](std::string_view part) { return number.find(part) != std::string_view::npos; };
  return has(".") || has("e-") || ((has("e") || has("E")) && parse_number(number).kind == Term::Kind::real);
} catch (const InputError&) {  // the expression parser reports this later, with its location
  return false;
}

/// Whether a macro's value is C++ text to pass to the compiler unchanged, such as `float` or `0.5f`, rather
/// than an expression.
bool is_macro_text(const Reading& reading, const SpaceNode& node) {
  const std::vector<Token> tokens = tokenize(node.scalar());
  const std::string first(tokens.front().text);
  const Token& unsigned_part = tokens.at(first == "-" ? 1 : 0);
  if (unsigned_part.kind == Token::Kind::number && &unsigned_part == &tokens.back() - 1) {
    return is_floating_literal(unsigned_part.text);
  }
  if (!is_word(node.text) || is_expression_word(first) || first == "not" || first == "sizeof" ||
      reading.lets.contains(first))
    return false;
  const auto known = reading.instance_values.find(first);
  if (known != reading.instance_values.end()) return std::holds_alternative<std::string>(known->second);
  return first == "i" || reading.scope(per_variant).find(first) == nullptr;
}

/// Without this, a misspelt parameter name would be passed to the compiler as C++ text.
void refuse_misspelt_parameter(const Space& space, const SpaceNode& node) {
  if (node.text.size() < 6 || name_problem(node.text) || parse_element_type(node.text)) return;
  for (const Parameter& parameter : space.parameters) {
    if (!is_slip_for(node.text, parameter.name)) continue;
    node.refuse(fmt::format("unknown name '{0}'; {1} If it is a name in the source, write ::{0}", node.text,
                            suggest(node.text, {parameter.name})));
  }
}

Expression macro_value(const Reading& reading, SpaceNode& node) {
  const std::vector<Parameter>& parameters = reading.space.parameters;
  const auto named = std::ranges::find(parameters, node.scalar(), &Parameter::name);
  if (named == parameters.end()) return reading.expression(node, per_variant);
  // A parameter of words cannot be used in arithmetic, but may be a macro's whole value.
  const Scope only{.variables = {{named->name, static_cast<Slot>(named - parameters.begin())}}};
  return Expression::parse(node.text, only, node.where);
}

Define read_define(const Reading& reading, const std::string& macro, SpaceNode& value) {
  check_name(macro, "macro", value.where);
  if (std::ranges::count(reading.space.defines, macro, &Define::macro) > 0) {
    value.refuse(fmt::format("duplicate macro '{}'; remove one", macro));
  }
  if (!is_macro_text(reading, value)) return {macro, macro_value(reading, value), {}, value.where};
  refuse_misspelt_parameter(reading.space, value);
  const KernelName text = reading.cpp_text(value);
  return {macro, Expression::placeholder(reading.space.text_of(text)), text, value.where};
}

void read_defines(Reading& reading, SpaceNode& node) {
  std::vector<Define>& defines = reading.space.defines;
  if (node.is_map()) {
    for (SpaceNode& entry : node.children) defines.push_back(read_define(reading, entry.key, entry));
    return;
  }
  for (SpaceNode& item : node.items()) {
    if (item.is_map()) {
      for (SpaceNode& entry : item.children) defines.push_back(read_define(reading, entry.key, entry));
      continue;
    }
    const std::string name = item.scalar();
    if (name.find('=') != std::string::npos) {
      item.refuse(
          fmt::format("{} is not a parameter's name; write a map, as in {{MACRO: 4}}", excerpt(name)));
    }
    if (!reading.instance_values.contains(name)) macro_value(reading, item);  // throws if the name is unknown
    defines.push_back(read_define(reading, name, item));
  }
}

}  // namespace

void read_compilation(Reading& reading, Fields& fields) {
  const SpaceNode& source = fields.require("source", "kernel.cu");
  reading.space.source = reading.path(source, source.scalar());
  if (const SpaceNode* compiler = fields.find("compiler")) {
    if (const size_t choice = read_choice(*compiler, {"auto", "nvrtc", "nvcc"}); choice > 0)
      reading.space.compiler = static_cast<Compiler>(choice - 1);
  }
  // The file belongs to a build, and need not exist until something is compiled.
  if (const SpaceNode* commands = fields.find("compile_commands")) {
    reading.space.compile_commands = {.file = reading.space.file.parent_path() / commands->scalar(),
                                      .where = commands->where};
  }
  for (const SpaceNode& folder : fields.items("include_dirs"))
    add_include_dir(reading, folder, folder.scalar());
  read_options(reading, fields.items("options"));
  if (SpaceNode* defines = fields.find("defines")) read_defines(reading, *defines);
  for (const SpaceNode& line : fields.items("preamble")) {
    if (reading.space.defines.empty())
      line.refuse(
          "a `preamble` follows the macros, but there are none; add `defines`, or move it to the source");
    reading.space.preamble.push_back(line.scalar());
  }
  // The preamble goes into a generated file, but its `#include`s must be found relative to the source.
  if (std::ranges::any_of(reading.space.preamble,
                          [](const std::string& line) { return line.find("include") != std::string::npos; }))
    reading.space.include_dirs.push_back(reading.space.source.parent_path() / ".");
}

std::set<Slot> launch_slots(const Space& space) {
  std::set<Slot> slots;
  const auto note = [&](const Expression& read) { slots.insert(read.slots().begin(), read.slots().end()); };
  for (const Step& step : space.steps) std::ranges::for_each(step.launch.expressions(), note);
  if (space.loop)
    std::ranges::for_each(std::array{space.loop->limit, space.loop->is_graph, space.loop->check_every}, note);
  for (const Argument& argument : space.arguments) {
    std::ranges::for_each(std::array{argument.value.value_or(argument.count), argument.placement}, note);
  }
  return slots;
}

void trace_parameters(Space& space) {
  const auto mark_compiled = [&](const std::vector<Slot>& slots) {
    for (const Slot slot : slots) {
      if (slot < space.size_slot(0)) space.parameters[slot].is_compiled = true;
    }
  };
  for (const Step& step : space.steps) mark_compiled(step.kernel.parameters);
  if (space.register_cap) mark_compiled(space.register_cap->slots());
  const std::set<Slot> launched = launch_slots(space);
  for (Slot slot = 0; slot < space.size_slot(0); ++slot)
    space.parameters[slot].is_macro_only = !space.parameters[slot].is_compiled && !launched.contains(slot);
  for (const Define& define : space.defines) mark_compiled(define.slots());
  for (Slot slot = 0; slot < space.size_slot(0); ++slot) {
    const Parameter& parameter = space.parameters[slot];
    if (parameter.is_compiled || launched.contains(slot)) continue;
    throw InputError(
        parameter.where,
        fmt::format("the parameter '{}' is unused; name it in `kernel` as a template argument, in "
                    "`defines` as a macro, in `launch` or in an argument, or remove it",
                    parameter.name));
  }
}

}  // namespace autotune
