// Reads which kernels run, and how they are launched.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "expr/lexer.hpp"
#include "expr/names.hpp"
#include "reader/instance_reading.hpp"

namespace autotune {
namespace {

std::array<Expression, 3> read_dimensions(const Reading& reading, SpaceNode& node,
                                          Access access = per_launch) {
  const std::vector<std::string> axes{"x", "y", "z"};
  std::array<Expression, 3> dimensions;
  dimensions.fill(Expression::constant(1));
  if (!node.is_map()) {
    if (node.items().size() > axes.size()) {
      node.refuse(fmt::format("'{}' has over three dimensions; write a map of x, y and z", node.key));
    }
    for (size_t i = 0; i < node.children.size(); ++i) {
      node.children[i].scalar();
      node.children[i].key = axes[i];
    }
    node.kind = SpaceNode::Kind::map;
  }
  const Fields fields(node, "the " + node.key, axes);
  for (size_t i = 0; i < axes.size(); ++i) {
    if (SpaceNode* axis = fields.find(axes[i])) dimensions.at(i) = reading.expression(*axis, access);
  }
  return dimensions;
}

/// The most registers per thread with which this many blocks fit on an SM. Each of an SM's four partitions
/// has a quarter of its registers.
Expression cap_for_blocks(const Reading& reading, SpaceNode& blocks, const LaunchSpec& launch) {
  const std::string text = fmt::format(
      "({0}) <= 0 ? 0 : min(255, device.registers_per_sm / 128 / ceil_div(ceil_div(({1}) * ({2}) * ({3}), "
      "32) * ({0}), 4) / 8 * 8)",
      reading.expression(blocks, per_variant).text(), launch.block[0].text(), launch.block[1].text(),
      launch.block[2].text());
  return Expression::parse(text, reading.scope(per_variant), blocks.where);
}

void read_register_cap(Reading& reading, const Fields& fields, const LaunchSpec& launch, bool is_tuned) {
  for (const std::string_view key : {"max_registers", "min_blocks_per_sm"}) {
    SpaceNode* node = fields.find(key);
    if (node == nullptr) continue;
    if (!is_tuned) node->refuse(fmt::format("only the tuned kernels take `{}`; remove it", key));
    if (reading.space.register_cap)
      node->refuse("one cap on registers holds for all of a space's kernels; keep one");
    reading.space.register_cap = key == "max_registers" ? reading.expression(*node, per_variant)
                                                        : cap_for_blocks(reading, *node, launch);
  }
}

LaunchSpec read_launch(Reading& reading, SpaceNode& node, bool is_tuned) {
  const Fields fields(node, "the launch",
                      {"block", "grid", "shared_bytes", "cache", "carveout", "cluster", "cooperative",
                       "max_registers", "min_blocks_per_sm"});
  Access of_grid = per_launch;
  of_grid.occupancy = true;
  LaunchSpec launch;
  launch.block = read_dimensions(reading, fields.require("block", "256"));
  launch.grid = read_dimensions(reading, fields.require("grid", "ceil_div(n, 256)"), of_grid);
  if (SpaceNode* bytes = fields.find("shared_bytes"))
    launch.shared_bytes = reading.expression(*bytes, per_launch);
  if (SpaceNode* carveout = fields.find("carveout"))
    launch.carveout = reading.expression(*carveout, per_launch);
  if (const SpaceNode* cache = fields.find("cache")) {
    launch.cache =
        reading.choice(*cache, per_launch, {"none", "shared", "l1", "equal"});  // in CacheConfig's order
  }
  if (SpaceNode* cluster = fields.find("cluster")) launch.cluster = read_dimensions(reading, *cluster);
  if (SpaceNode* cooperative = fields.find("cooperative"))
    launch.cooperative = reading.expression(*cooperative, per_launch);
  read_register_cap(reading, fields, launch, is_tuned);
  return launch;
}

/// `scale<4>`, or `scale<4>(float*, int)` for one of several overloads.
Step read_kernel_name(const Reading& reading, SpaceNode& kernel) {
  if (tokenize(kernel.scalar()).front().kind != Token::Kind::name) {
    kernel.refuse(
        fmt::format("{} is not a kernel's name; write one like reduce<float, 4>", excerpt(kernel.text)));
  }
  Step step{.kernel = reading.cpp_text(kernel), .where = kernel.where};
  if (!kernel.text.ends_with(')')) return step;
  size_t opening = kernel.text.size() - 1;
  for (int depth = 1; depth > 0 && opening > 0;) {
    const char c = kernel.text[--opening];
    depth += static_cast<int>(c == ')') - static_cast<int>(c == '(');
  }
  SpaceNode name = kernel;
  SpaceNode parameters = kernel;
  name.text.erase(opening);
  parameters.text.erase(0, opening);
  step.kernel = reading.cpp_text(name);
  step.overload = reading.cpp_text(parameters);
  return step;
}

std::vector<size_t> read_passed_arguments(const Space& space, std::vector<SpaceNode>& names, bool is_tuned) {
  std::vector<size_t> passed;
  for (const SpaceNode& name : names) {
    const Argument& argument =
        space.arguments[passed.emplace_back(find_argument(space, name.scalar(), name))];
    // The launcher has no variable for a symbol or a struct's member, so it could not pass one.
    if (is_tuned && !argument.is_passed()) {
      name.refuse(fmt::format(
          "'{}' is a symbol or a struct's member, so it cannot be passed by itself; remove it here",
          argument.name));
    }
  }
  for (size_t i = 0; names.empty() && i < space.arguments.size(); ++i) {
    if (space.arguments[i].is_passed()) passed.push_back(i);
  }
  return passed;
}

/// A reference, checker or set-up that is a single kernel may omit `launch`, and then uses the first tuned
/// kernel's.
Step read_step(Reading& reading, Fields& fields, std::vector<SpaceNode>& argument_names, bool is_tuned) {
  Step step = read_kernel_name(reading, fields.require("kernel", "my_kernel<block_size>"));
  step.launch = !is_tuned && fields.find("launch") == nullptr
                    ? reading.space.steps.front().launch
                    : read_launch(reading, fields.require("launch", "{block: 256, grid: n / 256}"), is_tuned);
  step.arguments = read_passed_arguments(reading.space, argument_names, is_tuned);
  return step;
}

std::vector<Step> read_step_list(Reading& reading, Fields& fields, bool is_tuned) {
  if (fields.find("steps") == nullptr) {
    // At the top of a space, `arguments` defines the arguments. In a Helper, it only lists the names of those
    // to pass.
    std::vector<SpaceNode> all;
    return {read_step(reading, fields, is_tuned ? all : fields.items("arguments"), is_tuned)};
  }
  refuse_keys(fields, {"kernel", "launch"}, "with `steps`, each step has its own kernel and launch, so this");
  if (!is_tuned)
    refuse_keys(fields, {"arguments"}, "with `steps`, each step names its own arguments, so this");
  std::vector<Step> steps;
  for (SpaceNode& item : fields.items("steps")) {
    Fields step(item, "this step", {"kernel", "launch", "arguments"});
    steps.push_back(read_step(reading, step, step.items("arguments"), is_tuned));
  }
  return steps;
}

std::optional<LoopSpec> read_loop(const Reading& reading, SpaceNode* node) {
  if (node == nullptr) return std::nullopt;
  const Fields fields(*node, "the loop", {"until", "limit", "control", "check_every"});
  const SpaceNode& until = fields.require("until", "done");
  LoopSpec loop{.flag = find_argument(reading.space, until.scalar(), until),
                .limit = reading.expression(fields.require("limit", "1000"), per_size)};
  const Argument& flag = reading.space.arguments[loop.flag];
  const bool is_word_sized = flag.type == ElementType::int32 || flag.type == ElementType::uint32;
  if (!flag.is_buffer() || !flag.is_passed() || !is_word_sized || flag.role == Role::input ||
      flag.count.text() != "1" || flag.lanes != 1) {
    until.refuse(fmt::format(
        "'{0}' cannot be a loop's flag; write {{name: {0}, type: int32, count: 1, role: scratch}}",
        flag.name));
  }
  if (const SpaceNode* control = fields.find("control"))
    loop.is_graph = reading.choice(*control, per_launch, {"host", "graph"});
  if (SpaceNode* interval = fields.find("check_every"))
    loop.check_every = reading.expression(*interval, per_launch);
  return loop;
}

}  // namespace

void read_steps(Reading& reading, Fields& fields) {
  reading.space.steps = read_step_list(reading, fields, true);
  reading.space.loop = read_loop(reading, fields.find("loop"));
}

Helper read_helper(Reading& reading, Fields& fields) {
  const SpaceNode* source = fields.find("source");
  return {source != nullptr ? reading.path(*source, source->scalar()) : reading.space.source,
          read_step_list(reading, fields, false), read_loop(reading, fields.find("loop"))};
}

void read_setup(Reading& reading, SpaceNode& node) {
  const Space& space = reading.space;
  for (SpaceNode& item : node.items()) {
    Fields fields(item, "this set-up", {"source", "kernel", "launch", "arguments"});
    reading.space.setup.push_back(read_helper(reading, fields));
    for (const size_t index : space.setup.back().steps.front().arguments) {
      const Argument& argument = space.arguments[index];
      if (!space.reads_parameter(argument.value.value_or(argument.count))) continue;
      item.refuse(
          fmt::format("all variants share what a set-up makes, but '{}' depends on a parameter; leave it out "
                      "of the set-up's `arguments`",
                      argument.name));
    }
  }
}

}  // namespace autotune
