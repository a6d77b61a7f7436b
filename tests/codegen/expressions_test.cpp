#include <limits>
#include <random>

#include "codegen/project.hpp"

namespace autotune::testing {
namespace {

class RandomExpressions {
 public:
  /// Every operation reads a name, so that none fails as the space is read.
  std::string make(int depth) {
    if (depth == 0) return pick({"n", "m", "tile", "shift", "wide", "device.sm_count", "(mode == fast)"});
    std::string a = make(depth - 1);
    std::string b = random_() % 3 == 0 ? pick({"0", "1", "2", "3", "(-1)", "(-7)", "63", "4294967296"})
                                       : make(static_cast<int>(random_() % depth));
    if (random_() % 4 == 0) std::swap(a, b);
    switch (random_() % 8) {
      case 0:
        return fmt::format("{}({}, {})", pick({"min", "max", "ceil_div", "round_up"}), a, b);
      case 1:
        return fmt::format("({}({}))", pick({"-", "!", "~", "is_pow2", "not "}), make(depth - 1));
      case 2:
        return fmt::format("({} ? {} : {})", make(0), a, b);
      case 3:
        return fmt::format("({} {} {})", a, pick({"<", "<=", ">", ">=", "==", "!=", "&&", "||", "< n <="}),
                           b);
      default:
        return fmt::format("({} {} {})", a, pick({"+", "-", "*", "/", "%", "//", "**", "<<", ">>", "&", "|"}),
                           b);
    }
  }

 private:
  std::string pick(std::initializer_list<const char*> choices) {
    return choices.begin()[random_() % choices.size()];
  }

  std::mt19937_64 random_{1};
};

std::string tuners_value(const Expression& expression, const std::vector<int64_t>& values) {
  try {
    return std::to_string(expression.evaluate(values));
  } catch (const InputError&) {
    return "error";
  }
}

/// The sizes of byte buffers carry the expressions through the generator unchanged.
std::string space_of_random_expressions(int count) {
  std::string yaml = R"(
name: random
source: kernel.cuh
kernel: k<tile, shift, wide, mode>
sizes: {n: [1], m: [1, 2]}
parameters: {tile: [3, 2**31], shift: [-2, 31], wide: [false, true], mode: [slow, fast]}
default: {tile: 3, shift: 31, wide: false, mode: fast}
launch: {block: 32, grid: 1}
arguments:
  - {name: out, type: int32, count: 1, role: output}
)";
  RandomExpressions random;
  for (int i = 0; i < count; ++i) {
    yaml += fmt::format("  - {{name: s{}, type: uint8, role: scratch, count: \"{}\"}}\n", i,
                        random.make(1 + i % 4));
  }
  return yaml;
}

TEST(GeneratedExpressions, MeanWhatTheTunersDo) {
  const Project project;
  const std::string yaml = space_of_random_expressions(300);
  const Space space = project.space(yaml).instances.front();
  const std::string tuned = "tile=2147483648 shift=-2 wide=true mode=slow";
  project.emit({project.record(yaml, h100(), {{tuned, "n=1 m=1"}})});

  std::string kernel = "enum { slow, fast };\ntemplate <auto...> void k(int*";
  for (size_t i = 1; i < space.arguments.size(); ++i) kernel += ", char*";
  project.write("random_kernel.hpp", kernel + ");\n");

  using Limits = std::numeric_limits<int64_t>;
  const std::vector<int64_t> edges{Limits::min(), -5, -1, 0, 1, 64, int64_t{1} << 32, Limits::max()};
  const Ran ran = project.run(
      fmt::format("g++ -std=c++17 -Wall -Werror -fsanitize=undefined -fno-sanitize-recover -Iout -Ifake_cuda "
                  "expressions.cpp && ./a.out {}",
                  fmt::join(edges, " ")));
  ASSERT_THAT(ran, Succeeds());

  std::istringstream printed(ran.out);
  for (const Config& config : {*space.find_config(settings_from(tuned)), *space.stated_default}) {
    for (size_t pair = 0; pair < edges.size() * edges.size(); ++pair) {
      const Size size{edges[pair / edges.size()], edges[pair % edges.size()]};
      const std::vector<int64_t> values = space.bind(config, size, h100());
      for (const Argument& argument : std::span(space.arguments).subspan(1)) {
        std::string value;
        printed >> value;
        ASSERT_EQ(value, tuners_value(argument.count, values))
            << argument.count.text() << " at " << fmt::to_string(fmt::join(values, " "));
      }
    }
  }
}

}  // namespace
}  // namespace autotune::testing
