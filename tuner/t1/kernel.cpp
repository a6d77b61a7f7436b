// Translates how KernelSpecification compiles and launches.
#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>

#include "expr/names.hpp"
#include "space/compiler_option.hpp"
#include "t1/draft.hpp"

namespace autotune::t1 {
namespace {

constexpr std::array axes{"X", "Y", "Z"};
constexpr std::array axis_names{"x", "y", "z"};
using Dimensions = std::array<Code, 3>;

/// Finds a file, and returns its path relative to the T1 file. Like Kernel Tuner, it also looks in the parent
/// folder and in the working folder.
std::optional<fs::path> locate(const Draft& draft, const fs::path& name) {
  std::error_code ignored;
  for (const fs::path& path : {name, ".." / name, fs::proximate(name, draft.folder / ".", ignored)}) {
    if (!path.empty() && fs::exists(draft.folder / path, ignored)) return path;
  }
  return {};
}

/// Whether the source uses Kernel Tuner's macros grid_size_x, _y or _z, which tie the code to one problem
/// size.
bool names_grid_size(const Draft& draft) {
  const std::optional<fs::path> source = locate(draft, draft.kernel["KernelFile"].text_or(""));
  return draft.is_for_kernel_tuner() && source && fs::is_regular_file(draft.folder / *source) &&
         read_file(draft.folder / *source).find("grid_size_") != std::string::npos;
}

/// Variants are optimised C++17 for the GPU at hand, and have no host code.
bool is_needless(const CompilerOption& option) {
  return option.is("-O") || option.is("-Xcompiler") || option.is("-arch") || option.is_old_dialect();
}

void write_options(Draft& draft) {
  const Field field = draft.kernel["CompilerOptions"];
  // An item may hold several options, since KTT joins the items with blanks and splits them again.
  std::vector<std::string> words;
  for (const Field& item : field.items()) {
    std::string text = single_spaced(item.text());
    for (size_t end = 0; (end = text.find(" -")) != std::string::npos; text.erase(0, end + 1))
      words.push_back(text.substr(0, end));
    if (!text.empty()) words.push_back(text);
  }
  std::vector<std::string> options;
  for (CompilerOption& option : parse_options(words)) {
    bool is_left_out = is_needless(option);
    if (option.is("-I")) {
      const std::optional<fs::path> folder = locate(draft, option.value);
      is_left_out = !folder;
      if (folder) option.value = folder->string();
    }
    if (is_left_out) {
      draft.comment(fmt::format("The option {} has no use here.", excerpt(option.text())));
    } else {
      options.push_back(yaml_scalar(option.text()));
    }
  }
  if (!options.empty()) draft.write(field, fmt::format("options: [{}]", fmt::join(options, ", ")));
}

Dimensions read_dimensions(Draft& draft, const Field& field) {
  Dimensions dimensions;
  for (size_t i = 0; i < axes.size(); ++i)
    dimensions.at(i) = i == 0 || field[axes.at(i)] ? draft.integer(field[axes.at(i)]) : Code::integer(1);
  return dimensions;
}

Dimensions kernel_tuner_grid(Draft& draft, const Dimensions& block) {
  const List sizes = list_of(draft.python.names.at("ProblemSize"));
  Dimensions grid;
  for (size_t i = 0; i < axes.size(); ++i) {
    const std::vector<Field> factors = draft.kernel[fmt::format("GridDiv{}", axes.at(i)).c_str()].items();
    Code divisor = factors.empty() ? block.at(i) : Code::integer(1);
    for (const Field& factor : factors) divisor = operate("*", divisor, draft.integer(factor));
    grid.at(i) = i < sizes.size() ? call("ceil_div", fraction_of(sizes[i]).top, divisor) : Code::integer(1);
  }
  return grid;
}

Dimensions ktt_grid(Draft& draft, const Dimensions& block) {
  Dimensions grid = read_dimensions(draft, draft.kernel["GlobalSize"]);
  const Field type = draft.kernel["GlobalSizeType"];
  if ((type ? type.choice({"CUDA", "OpenCL", "Vulkan"}) : draft.kernel["Language"].text_or("")) == "OpenCL") {
    for (size_t i = 0; i < axes.size(); ++i) grid.at(i) = call("ceil_div", grid.at(i), block.at(i));
  }
  return grid;
}

std::string dimensions_text(const Dimensions& dimensions) {
  std::vector<std::string> parts;
  for (size_t i = 0; i < axes.size(); ++i) {
    if (i == 0 || dimensions.at(i).constant != 1)
      parts.push_back(fmt::format("{}: {}", axis_names.at(i), yaml_scalar(dimensions.at(i).text)));
  }
  return fmt::format("{{{}}}", fmt::join(parts, ", "));
}

/// Returns the macros that Kernel Tuner derives from the launch.
std::vector<std::string> write_launch(Draft& draft) {
  const Field& kernel = draft.kernel;
  const Dimensions block = read_dimensions(draft, kernel["LocalSize"]);
  const Dimensions grid =
      draft.is_for_kernel_tuner() ? kernel_tuner_grid(draft, block) : ktt_grid(draft, block);
  draft.write(kernel, "launch:");
  draft.write(kernel["LocalSize"], "  block: " + dimensions_text(block));
  draft.write(kernel[draft.is_for_kernel_tuner() ? "ProblemSize" : "GlobalSize"],
              "  grid: " + dimensions_text(grid));
  std::vector<std::string> shared = draft.local_bytes;
  if (kernel["SharedMemory"].text_or("0") != "0")
    shared.push_back(draft.integer(kernel["SharedMemory"]).at(Code::Level::sum));
  if (!shared.empty())
    draft.write(kernel["SharedMemory"],
                "  shared_bytes: " + yaml_scalar(fmt::format("{}", fmt::join(shared, " + "))));

  if (!draft.is_for_kernel_tuner()) return {};
  std::vector<std::string> macros;
  const auto add = [&](const std::string& macro, const Code& value) {
    if (!draft.python.tunables.contains(macro)) macros.push_back(macro + ": " + yaml_scalar(value.text));
  };
  const bool needs_grid = names_grid_size(draft);
  for (size_t i = 0; i < axes.size(); ++i) {
    add(fmt::format("block_size_{}", axis_names.at(i)), block.at(i));
    if (needs_grid) add(fmt::format("grid_size_{}", axis_names.at(i)), grid.at(i));
  }
  add("kernel_tuner", Code::integer(1));
  return macros;
}

/// The entry of `defines` for a tuning parameter. If a plain macro is not what the kernel expects, lines are
/// added to the preamble.
std::string define(Draft& draft, const std::string& name) {
  const Tunable& tunable = draft.python.tunables.at(name);
  const bool can_be_named =
      std::ranges::all_of(name, is_name_character) && identifier(name).starts_with(name);
  if (!can_be_named || name.empty()) return tunable.name;
  if (tunable.is_position) {
    for (size_t i = 0; i < tunable.values.size(); ++i) {
      const std::string value = tunable.values[i].text();
      draft.attempt([&] { check_cpp_text(value, {"the values of " + name}); });
      draft.preamble.push_back(fmt::format("#{} {} == {}", i == 0 ? "if" : "elif", tunable.name, i));
      draft.preamble.push_back(fmt::format("#define {} {}", name, single_spaced(value)));
    }
    draft.preamble.emplace_back("#endif");
    return tunable.name;
  }
  // nvcc takes no macro in `#pragma unroll`, and both compilers ignore the pragma for 0.
  if (draft.is_for_kernel_tuner() && name.find("loop_unroll_factor") != std::string::npos) {
    const std::string macro = draft.claim(name + "_value");
    draft.preamble.push_back(fmt::format("constexpr int {} = {};", name, macro));
    return macro + ": " + tunable.name;
  }
  if (!name_problem(name)) return name == tunable.name ? name : name + ": " + tunable.name;
  draft.preamble.push_back(fmt::format("#define {} {}", name, tunable.name));
  return tunable.name;
}

}  // namespace

void write_source(Draft& draft) {
  const Field& kernel = draft.kernel;
  draft.attempt([&] {
    if (const std::string language = kernel["Language"].text(); !boost::iequals(language, "CUDA"))
      kernel["Language"].refuse(
          fmt::format("only CUDA can be tuned, not {}; port the kernel", excerpt(language)));
  });
  std::string source = "kernel.cu";
  draft.attempt([&] {
    const Field file = kernel["KernelFile"];
    if (file.text().empty()) file.refuse("this is empty; name the kernel's file");
    source = locate(draft, file.text()).value_or(file.text()).string();
    std::error_code ignored;
    if (!fs::is_regular_file(draft.folder / source, ignored))
      file.refuse(fmt::format("there is no file {}; put it beside the T1 file", excerpt(source)));
  });
  draft.write(kernel["KernelFile"], "source: " + yaml_scalar(source));
  draft.attempt(
      [&] {
        std::vector<std::string> types;
        for (const Field& type : kernel["KernelTypeNames"].items()) types.push_back(type.text());
        const std::string name =
            kernel["KernelName"].text() + (types.empty() ? "" : fmt::format("<{}>", fmt::join(types, ", ")));
        check_cpp_text(name, kernel["KernelName"].where());
        draft.write(kernel["KernelName"], "kernel: " + yaml_scalar(name));
      },
      "kernel: kernel");
  draft.attempt([&] { write_options(draft); });
}

void write_sizes(Draft& draft) {
  const Field field = draft.kernel["ProblemSize"];
  List sizes;
  std::vector<std::string> entries;
  std::vector<std::string> requirements;
  draft.attempt([&] {
    if (field.items().size() > axes.size()) field.refuse("it has over three dimensions; remove some");
    const bool is_fixed = names_grid_size(draft);
    for (const Field& item : field.items()) {
      Code size = draft.integer(item);
      draft.problem_size.push_back(size.constant ? Object{*size.constant} : Object{Fraction{size}});
      if (size.constant > 0 && !is_fixed) {
        const std::string name = draft.claim(fmt::format("problem_size_{}", axis_names.at(sizes.size())));
        entries.push_back(name + ": " + size.text);
        requirements.push_back(name + " == " + size.text);
        sizes.push_back({Fraction{{name, Code::Level::atom, Sign::not_negative}}});
      } else {
        sizes.push_back(draft.problem_size.back());
      }
    }
  });
  if (field) draft.python.names["ProblemSize"] = {sizes};
  if (entries.empty()) return;
  draft.write(field, fmt::format("sizes: {{{}}}", fmt::join(entries, ", ")));
  draft.comment("T1 gives one size. For more, write the scalars in terms of the sizes, and drop `requires`.");
  draft.write(field, fmt::format("requires: [{}]", fmt::join(requirements, ", ")));
}

void write_launch_and_defines(Draft& draft) {
  std::vector<std::string> derived;
  draft.attempt([&] { derived = write_launch(draft); }, "launch: {block: 1, grid: 1}");
  draft.write(draft.kernel, "defines:");
  for (const std::string& name : draft.order) draft.write(draft.kernel, "  - " + define(draft, name));
  for (const std::string& macro : derived) draft.write(draft.kernel["LocalSize"], "  - " + macro);
  if (!draft.preamble.empty()) draft.write(draft.kernel, "preamble:");
  for (const std::string& line : draft.preamble) draft.write(draft.kernel, "  - " + yaml_scalar(line));
}

}  // namespace autotune::t1
