// Translates Arguments and ReferenceArguments.
#include <fmt/format.h>

#include <algorithm>

#include "expr/lexer.hpp"
#include "expr/names.hpp"
#include "expr/scope.hpp"
#include "t1/draft.hpp"

namespace autotune::t1 {
namespace {

/// A T1 argument, in the terms common to Kernel Tuner and KTT. A vector type is flattened into its elements.
struct T1Argument {
  Field field;
  std::string name;
  ElementTraits type;
  int64_t lanes = 1;
  bool is_result = false;
  std::optional<Field> reference{};
};

T1Argument read_t1_argument(Draft& draft, const Field& field, size_t index) {
  const std::string spelled = field["Type"].text();
  std::optional<ElementType> type = parse_element_type(spelled);
  int64_t lanes = 1;
  for (const int64_t count : {2, 4, 8, 16}) {
    for (const char* base : {"half", "float", "double"}) {
      // In T1, `float16` is a vector of sixteen floats.
      if (spelled == fmt::format("{}{}", base, count))
        std::tie(type, lanes) = std::pair(parse_element_type(base), count);
    }
  }
  if (!type)
    field["Type"].refuse(
        fmt::format("{} is not supported; use a number type such as float", excerpt(spelled)));
  T1Argument given{field, draft.claim(field["Name"].text_or(fmt::format("argument_{}", index))),
                   traits_of(*type), lanes};
  const std::string output = field["Output"].text_or("0");
  given.is_result = field["MemoryType"].text() == "Vector" && field["MemType"].text_or("") != "Constant" &&
                    (field["AccessType"].choice({"ReadWrite", "ReadOnly", "WriteOnly"}) != "ReadOnly" ||
                     (output != "0" && output != "false"));
  for (const Field& reference : draft.kernel["ReferenceArguments"].items()) {
    if (field["Name"] && reference["TargetName"].text() == field["Name"].text()) given.reference = reference;
  }
  if (given.reference && !given.is_result)
    (*given.reference)["TargetName"].refuse(
        "this argument is not an output; name a Vector that is not ReadOnly");
  return given;
}

std::string raw_file(const Draft& draft, const Field& source) {
  std::error_code ignored;
  if (fs::is_regular_file(draft.folder / source.text(), ignored))
    return "{raw: " + yaml_scalar(source.text()) + "}";
  source.refuse(fmt::format("there is no file {}; put it beside the T1 file", excerpt(source.text())));
}

std::string fill_type(const Field& field) {
  return field["FillType"].choice({"Constant", "Random", "Generator", "BinaryRaw"});
}

/// An expression of the element index `i` that gives pseudo-random numbers on [0, 1), computed exactly in
/// double.
std::string pseudo_random(int stream) {
  return fmt::format("(i * {} + 1) % 65521 * ((i * 7919 + {}) % 65519) % 65497 / 65497",
                     10007 + 2002 * stream, 12345 + stream);
}

/// The argument's `fill`. With `repeats`, it must give the same values in every buffer that uses it.
std::string fill_of(const Draft& draft, const T1Argument& given, bool repeats) {
  const Field& field = given.field;
  const bool is_floating = given.type.is_floating();
  const std::string type = fill_type(field);
  if (type == "BinaryRaw") return raw_file(draft, field["DataSource"]);
  if (type == "Generator") return yaml_scalar(element(field["DataSource"], is_floating));
  if (type == "Constant")
    return field["FillValue"] ? yaml_scalar(element(field["FillValue"], is_floating)) : "0";
  if (is_floating && draft.is_for_kernel_tuner()) {
    return repeats
               ? fmt::format("2 * ({} + {} + {}) - 3", pseudo_random(0), pseudo_random(1), pseudo_random(2))
               : "normal";
  }
  const std::string end = field["FillValue"] ? element(field["FillValue"], is_floating) : "1";
  if (repeats && is_floating) return yaml_scalar(fmt::format("{} * {}", pseudo_random(0), end));
  if (repeats) return yaml_scalar(fmt::format("(i * 7919 + 1) % 65521 * {} / 65521", end));
  return fmt::format("{{uniform: [0, {}]}}", yaml_scalar(is_floating ? end : "max(" + end + " - 1, 0)"));
}

std::string count_of(const Draft& draft, const T1Argument& given) {
  const Field& field = given.field;
  if (field["MemoryType"].text() != "Vector" && !field["Size"]) return std::to_string(given.lanes);
  if (!field["Size"] && fill_type(field) == "BinaryRaw") {
    raw_file(draft, field["DataSource"]);
    return std::to_string(fs::file_size(draft.folder / field["DataSource"].text()) / given.type.bytes);
  }
  // All variants share the buffers, so a size may read a parameter only if that has one value.
  Draft fixed{draft.folder, draft.kernel, draft.python};
  fixed.problem_size = draft.problem_size;
  for (const auto& [name, tunable] : draft.python.tunables) {
    if (tunable.values.size() == 1) fixed.python.names[name] = tunable.values.front();
  }
  const Code count = operate("*", fixed.integer(field["Size"]), Code::integer(given.lanes));
  for (const Token& token : tokenize(count.text)) {
    for (const auto& [name, tunable] : draft.python.tunables) {
      if (token.text != tunable.name) continue;
      field["Size"].refuse(fmt::format("all variants share the buffers; write max({0}) for {0}", name));
    }
  }
  return yaml_scalar(count.text);
}

std::string tolerance_of(const T1Argument& given) {
  if (!given.reference || !given.type.is_floating()) return "";
  const Field threshold = (*given.reference)["ValidationThreshold"];
  const std::string method = (*given.reference)["ValidationMethod"].choice(
      {"SideBySideComparison", "SideBySideRelativeComparison", "AbsoluteDifference"});
  const std::string value = threshold ? yaml_scalar(element(threshold, true)) : "1e-4";
  return method == "SideBySideRelativeComparison" ? ", rtol: " + value + ", atol: 1e-4"
                                                  : ", rtol: 0, atol: " + value;
}

void write_argument(Draft& draft, const T1Argument& given) {
  const Field& field = given.field;
  field["MemoryType"].text();
  const std::string memory = field["MemoryType"].choice({"Scalar", "Vector", "Local", "Symbol"});
  const bool is_symbol = memory == "Symbol" || field["MemType"].text_or("") == "Constant";
  const auto write = [&](const std::string& name, const std::string& rest) {
    draft.write(field, fmt::format("  - {{name: {}, type: {}, {}}}", name, given.type.name, rest));
  };
  if (memory == "Local") {
    const Code bytes =
        operate("*", draft.integer(field["Size"]), Code::integer(given.type.bytes * given.lanes));
    draft.local_bytes.push_back(bytes.at(Code::Level::sum));
  } else if (memory == "Scalar") {
    if (given.lanes > 1) field["Type"].refuse("a scalar cannot be of a vector type; pass its parts");
    write(given.name, "value: " + yaml_scalar(element(field["FillValue"], given.type.is_floating())));
  } else if (memory == "Vector") {
    // Kernel Tuner and KTT fill even WriteOnly buffers, and kernels that add to their output rely on that.
    const bool is_filled = !given.is_result || field["FillType"] || field["FillValue"] ||
                           field["AccessType"].text_or("") != "WriteOnly";
    const std::string role = given.is_result ? "inout" : "input";
    write(given.name, fmt::format("count: {}, role: {}{}", count_of(draft, given),
                                  is_filled ? role + ", fill: " + fill_of(draft, given, is_symbol) : "output",
                                  tolerance_of(given)));
  }
  if (!is_symbol) return;
  write(memory == "Symbol" ? given.name : draft.claim(given.name + "_symbol"),
        fmt::format("count: {}, role: input, fill: {}, symbol: {}", count_of(draft, given),
                    fill_of(draft, given, true), yaml_scalar(field["Name"].text())));
}

/// A loop that writes a Constant or Generator reference to `t1_<number>`.
std::string reference_loop(const Draft& draft, const T1Argument& result, size_t number) {
  if (!result.reference)
    result.field.refuse(
        "give every result a Constant or Generator reference, or use BinaryRaw references only");
  const std::string type = (*result.reference)["FillType"].choice({"Constant", "Generator"});
  const Field source = (*result.reference)[type == "Generator" ? "DataSource" : "FillValue"];
  const Scope scope{.variables = {{"i", 0}}, .is_real = true};
  const std::string code =
      Expression::parse(element(source, true), scope, source.where()).to_real_cpp([](Slot) {
        return "t1_index";
      });
  if (code.find("Checked") != std::string::npos)
    source.refuse("a reference cannot use bit operators; write it with // and %, or as BinaryRaw");
  Python sized = draft.python;
  sized.names["ProblemSize"] = {draft.problem_size};
  const Code count =
      result.field["Size"].python([&](const std::string& text) { return sized.integer(text); });
  return fmt::format(
      "  for (long long t1_index = blockIdx.x * 256 + threadIdx.x; t1_index < {}; t1_index += 256 * 256) "
      "t1_{}[t1_index] = {};",
      operate("*", count, Code::integer(result.lanes)).at(Code::Level::sum), number, code);
}

/// Writes the reference kernel as a template, so that compiling a variant does not instantiate it.
void write_reference_kernel(Draft& draft, const std::vector<T1Argument>& results) {
  std::vector<std::string> names;
  std::vector<std::string> types;
  std::vector<std::string> placeholders;
  std::vector<std::string> pointers;
  std::vector<std::string> loops;
  for (const T1Argument& result : results) {
    loops.push_back(reference_loop(draft, result, names.size()));
    placeholders.push_back(fmt::format("class t1_type_{}", names.size()));
    pointers.push_back(fmt::format("t1_type_{0}* t1_{0}", names.size()));
    types.emplace_back(result.type.cpp_name);
    names.push_back(result.name);
  }
  std::vector<std::string>& lines = draft.preamble;
  lines.insert(lines.end(),
               {"#ifdef __CUDACC_RTC__", fmt::format("template <{}>", fmt::join(placeholders, ", ")),
                fmt::format("__global__ void t1_reference({}) {{", fmt::join(pointers, ", "))});
  lines.insert(lines.end(), loops.begin(), loops.end());
  lines.insert(lines.end(), {"}", "#endif"});
  draft.write(draft.kernel["ReferenceArguments"],
              fmt::format("  reference: {{kernel: \"t1_reference<{}>\", launch: {{block: 256, grid: 256}}, "
                          "arguments: [{}]}}",
                          fmt::join(types, ", "), fmt::join(names, ", ")));
}

void write_references(Draft& draft, const std::vector<T1Argument>& results) {
  const Field field = draft.kernel["ReferenceArguments"];
  const std::vector<Field> references = field.items();
  if (references.empty()) return;
  if (std::ranges::count_if(results, [](const T1Argument& result) { return result.reference.has_value(); }) !=
      std::ssize(references)) {
    field.refuse("a TargetName is repeated, or is no argument's Name; correct it");
  }
  draft.write(field, "verify:");
  if (!std::ranges::all_of(references,
                           [](const Field& reference) { return fill_type(reference) == "BinaryRaw"; })) {
    write_reference_kernel(draft, results);
    return;
  }
  std::vector<std::string> files;
  for (const T1Argument& result : results) {
    if (result.reference)
      files.push_back(result.name + ": " + raw_file(draft, (*result.reference)["DataSource"]));
  }
  draft.write(field, fmt::format("  reference: {{files: {{{}}}}}", fmt::join(files, ", ")));
}

}  // namespace

void write_arguments(Draft& draft) {
  const Field field = draft.kernel["Arguments"];
  std::vector<T1Argument> results;
  draft.write(field, "arguments:");
  for (size_t index = 0; const Field& argument : field.items()) {
    const T1Argument given = read_t1_argument(draft, argument, index++);
    write_argument(draft, given);
    if (given.is_result) results.push_back(given);
  }
  if (results.empty())
    field.refuse(
        "no argument is a result, so no variant could be checked; add a Vector that is not ReadOnly");
  write_references(draft, results);
}

}  // namespace autotune::t1
