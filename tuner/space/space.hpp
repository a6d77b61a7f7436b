// A search space, as read from its file. docs/spaces.md describes the format.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "expr/expression.hpp"
#include "space/build_settings.hpp"
#include "trial/device.hpp"
#include "trial/settings.hpp"
#include "trial/trial.hpp"
#include "trial/workload.hpp"

namespace autotune {

/// A value for each parameter. A boolean is 0 or 1, and a word is its index in Space::words.
using Config = std::vector<int64_t>;
/// A value for each size.
using Size = std::vector<int64_t>;

/// A size that stands for a part of a range, or of a file of shapes.
struct Shape {
  enum class Use : uint8_t {
    training,
    held_out,  ///< the choice of rows is judged on it
    spare      ///< it is measured only if the choice near it is in doubt
  };

  Size size;
  double weight = 1;  ///< how much of the range or the traffic it stands for
  Use use = Use::training;
};

enum class ValueKind : uint8_t { integer, boolean, word };

struct Parameter {
  std::string name;
  ValueKind kind = ValueKind::integer;
  std::vector<int64_t> values;  ///< distinct, in the file's order
  bool is_compiled = false;     ///< named by a kernel or a define; otherwise launch-only
  bool is_macro_only = false;   ///< it has no effect but through `defines`
  Location where;
};

/// A step's `launch`, as expressions.
struct LaunchSpec {
  std::array<Expression, 3> grid;
  std::array<Expression, 3> block;
  Expression shared_bytes;
  Expression cache;  ///< gives a CacheConfig's number
  std::optional<Expression> carveout;
  std::array<Expression, 3> cluster{Expression::constant(1), Expression::constant(1),
                                    Expression::constant(1)};
  Expression cooperative;

  /// All of the expressions above, with -1 for an absent carveout.
  std::vector<Expression> expressions() const;
};

/// C++ text such as `reduce<float, block_size>`, split at each parameter that it names.
struct KernelName {
  std::vector<std::string> texts;  ///< one more than `parameters`, which stand between them
  std::vector<Slot> parameters;

  /// The whole text, with what `spell` gives for each parameter.
  std::string spelled(const std::function<std::string(Slot)>& spell) const;
};

/// One kernel launch of a variant, a reference or a set-up, as expressions.
struct Step {
  KernelName kernel;
  std::optional<KernelName> overload;  ///< its parameter list in parentheses, if it is overloaded
  LaunchSpec launch;
  std::vector<size_t> arguments;  ///< indices into Space::arguments, in the kernel's order
  Location where;
  bool is_checker = false;  ///< its kernel takes one more argument, `int* wrong`
};

/// A space's `loop`, as expressions.
struct LoopSpec {
  size_t flag = 0;  ///< an index into Space::arguments
  Expression limit;
  Expression is_graph;
  Expression check_every = Expression::constant(1);
};

/// One entry of `defines`.
struct Define {
  std::string macro;
  Expression value;  ///< if it is just a parameter, the macro is spelled as that parameter's value
  std::optional<KernelName> text{};  ///< C++ text such as `Vec<float, width>`; if set, it replaces `value`
  Location where{};

  /// What its value reads: parameters, and `device.*`.
  const std::vector<Slot>& slots() const { return text ? text->parameters : value.slots(); }
};

/// A `.npy` file whose element type has been checked against its argument's, or a file of bare elements.
struct DataFile {
  fs::path path;
  Location where;
  bool is_raw = false;
};

/// A buffer's `fill`, as expressions.
struct FillSpec {
  Fill::Kind kind = Fill::Kind::poison;
  Expression value;  ///< constant, or generated if it reads the index `i`
  Expression low;    ///< uniform
  Expression high;
  DataFile file;
  size_t source = 0;  ///< copy: an index into Space::arguments
};

/// A buffer's `texture`, as expressions.
struct TextureSpec {
  Texture texture;  ///< without its extents
  Expression width;
  Expression height;
};

/// One entry of `arguments`, or a member of one.
struct Argument {
  /// An aggregate is a struct, a vector or an array that is passed by value.
  enum class Kind : uint8_t { buffer, scalar, null_pointer, aggregate };

  std::string name;  ///< "p.x" for a member of `p`
  Kind kind = Kind::buffer;
  ElementType type = ElementType::float32;
  int lanes = 1;                     ///< 4 for float4
  std::optional<KernelName> symbol;  ///< the device variable that holds it, if it is not passed
  std::optional<size_t> offset;      ///< of a member, in its aggregate
  bool is_in_symbol = false;         ///< it is a member, at any depth, of an aggregate with a `symbol`
  size_t bytes = sizeof(void*);      ///< its size as a kernel argument
  size_t alignment = sizeof(void*);

  std::optional<Expression> value;  ///< of a scalar
  std::vector<size_t> members;      ///< of an aggregate: indices into Space::arguments

  // The rest describe a buffer.
  Expression count;  ///< of vectors, where it has several lanes
  Role role = Role::input;
  FillSpec fill;
  Expression placement;             ///< gives a Placement's number
  std::optional<Expression> align;  ///< bytes
  Tolerance tolerance;              ///< with the space's and the type's defaults applied
  std::optional<DataFile> expected;
  bool is_unordered = false;
  std::optional<Expression> checked;  ///< an expression of the element index `i`
  std::optional<TextureSpec> texture;
  Location where;

  bool is_buffer() const { return kind == Kind::buffer; }
  /// Whether the kernel reads what it held before the launch.
  bool is_input() const { return role == Role::input || role == Role::inout; }
  bool is_result() const { return is_buffer() && (role == Role::output || role == Role::inout); }
  bool is_scratch() const { return is_buffer() && role == Role::scratch; }
  /// Whether it is a scratch buffer that the launcher's `init_scratch` can fill.
  bool has_computed_fill() const {
    return is_scratch() && !symbol &&
           (fill.kind == Fill::Kind::constant || fill.kind == Fill::Kind::generated);
  }
  /// Whether `launch` is given a pointer to it, by itself or in a struct.
  bool is_pointer() const { return is_buffer() && !symbol && !is_in_symbol && !texture; }
  /// The buffer's size. It is a double, since a size far beyond the tuned ones could overflow an integer.
  double buffer_bytes(const std::vector<int64_t>& values) const {
    return static_cast<double>(count.evaluate(values)) * lanes * traits_of(type).bytes;
  }
  /// What any pointer to its type is aligned to.
  int64_t element_alignment() const {
    return std::min(16, traits_of(type).bytes * (lanes % 2 == 0 ? lanes : 1));
  }
  /// Whether it is passed to a step that has no `arguments` list of its own.
  bool is_passed() const { return !symbol && !offset; }
};

/// Kernels besides the tuned ones: the reference, the checker, or a set-up. Any parameter that they name has
/// the default's value.
struct Helper {
  fs::path source;
  std::vector<Step> steps;
  std::optional<LoopSpec> loop;
};

/// The keys under `measure`.
struct Measurement {
  bool cold_l2 = true;
  bool single_launches = false;
  std::optional<Expression> where;  ///< which sizes may be measured
  std::optional<Expression> bytes;
  std::optional<Expression> flops;
  std::optional<double> timeout_seconds;          ///< of one launch; unset: follows the default's time
  std::optional<double> compile_timeout_seconds;  ///< of one program; likewise
};

/// What is tuned as one: a space file, or one of its instances.
struct Space {
  std::string name;
  std::string instance;  ///< empty in a file without `instances`
  fs::path file;
  bool is_from_t1 = false;
  std::vector<std::string> unsupported;  ///< why it cannot be tuned; its variants can still be counted

  fs::path source;                   ///< like every path here, usable from the working folder
  std::optional<Compiler> compiler;  ///< for the search; unset for `auto`
  std::vector<fs::path> include_dirs;
  std::vector<fs::path> system_dirs;  ///< from -isystem among the options
  /// The include folders, the space's or the build's, that stay in place if the checkout is moved.
  std::vector<fs::path> absolute_dirs;
  std::vector<CompilerOption> options;
  Location options_where;
  std::optional<CompileCommands> compile_commands;
  BuildSettings build;  ///< left empty by the reader; see build_settings.hpp
  std::vector<Define> defines;
  std::vector<std::string> preamble;       ///< lines of C++ that follow the defines
  std::optional<Expression> register_cap;  ///< for all steps; 0 is none
  std::vector<Step> steps;
  std::optional<LoopSpec> loop;
  std::vector<Argument> arguments;
  std::vector<Helper> setup;

  std::vector<std::string> words;
  std::vector<Parameter> parameters;
  std::vector<Expression> constraints;
  std::optional<Config> stated_default;  ///< see default_config()
  Location default_where;

  std::vector<std::string> size_names;
  /// The tuned sizes: every variant that is tried runs at each, and each has a winner. They are distinct. If
  /// the file names none, there is one empty Size.
  std::vector<Size> sizes;
  /// Empty unless the space has ranges or a long file of shapes. Then they start with the tuned sizes, and
  /// only some variants run at the others.
  std::vector<Shape> shapes;
  /// With shapes: all sizes of the file, or the corners and thousands of random sizes of the ranges. They
  /// meet `requires`, but perhaps not `measure.where`.
  std::shared_ptr<const std::vector<Size>> served_sizes;
  bool is_traffic = false;  ///< the shapes are from a file, so their weights count launches
  std::vector<Expression> requirements;

  std::optional<Helper> reference;  ///< unset: the arguments' `expected`, or else the default variant
  std::optional<Helper> checker;    ///< with it, results need no reference
  std::vector<Size> verify_sizes;
  Measurement measure;
  std::optional<int> max_instantiations;  ///< `dispatch.max_instantiations`
  std::optional<size_t> dispatch_by;      ///< `dispatch.by`
  double dispatch_tolerance = 0.01;       ///< `dispatch.tolerance`

  // Expressions read their variables from an array of slots. In order, these are the parameters, the sizes,
  // device_limits, `occupancy`, and the element index `i`.
  Slot size_slot(size_t size) const { return static_cast<Slot>(parameters.size() + size); }
  Slot device_slot(size_t limit) const { return size_slot(size_names.size() + limit); }
  Slot occupancy_slot() const { return device_slot(device_limits.size()); }
  Slot index_slot() const { return occupancy_slot() + 1; }
  /// The values of all slots, with 0 for the index.
  std::vector<int64_t> bind(const Config& config, const Size& size, const Device& device) const;

  /// Whether the macro reads a parameter that has several values.
  bool is_tuned(const Define& define) const;
  bool reads_parameter(const Expression& expression) const;
  /// The arguments that are buffers, in the order of Workload::buffers.
  std::vector<const Argument*> buffers() const;
  /// The set-ups, then any checker, and then any reference.
  std::vector<const Helper*> helpers() const;
  bool sees_symbols(const Helper& helper) const {
    return helper.source.lexically_normal() == source.lexically_normal();
  }
  /// Whether variants differ in the text that stands before the source, and so cannot share a translation
  /// unit.
  bool has_macros() const { return !defines.empty() || register_cap; }
  /// A loop is a run of launches already.
  bool is_timed_back_to_back() const { return !measure.single_launches && !loop; }

  /// The compiler options: the build's, and then the space's own, including its `include_dirs`.
  std::vector<CompilerOption> all_options() const;

  /// The configuration with its launch-only parameters set to 0. Variants for which this is equal share one
  /// compiled program.
  Config instantiation_of(Config config) const;
  bool has_shapes() const { return !shapes.empty(); }
  /// The sizes that may have trials are numbered from 0 to this: first the tuned sizes, and then the other
  /// shapes.
  size_t size_count() const { return std::max(sizes.size(), shapes.size()); }
  const Size& size_at(size_t index) const { return has_shapes() ? shapes[index].size : sizes[index]; }
  /// The inverse of size_at(), or size_count() for any other size.
  size_t index_of(const Size& size) const;
  bool is_tuned(const Size& size) const { return index_of(size) < sizes.size(); }
  /// Whether it is a tuned size or a shape, and so one that the user has asked for.
  bool is_measured(const Size& size) const { return index_of(size) < size_count(); }

  /// Whether the size meets `measure.where`.
  bool may_measure(const Size& size) const {
    return !measure.where || measure.where->evaluate(bind({}, size, {})) != 0;
  }

  /// A copy in which all shapes are tuned sizes, for asking what is valid anywhere or everywhere.
  Space with_shapes_as_sizes() const;

  /// "reduce", or "reduce::f32".
  std::string title() const;
  /// The text with the parameters' names, not their values.
  std::string text_of(const KernelName& kernel) const;

  Value value_of(size_t parameter, int64_t value) const;
  Settings describe(const Config& config) const;
  Settings describe_size(const Size& size) const;
  /// The inverse of describe(), in any order. Nothing if a name or a value is not, or no longer, in the
  /// space.
  std::optional<Config> find_config(const Settings& settings) const;
  /// The inverse of describe_size(). The size need not be a tuned one.
  std::optional<Size> find_size(const Settings& settings) const;
};

/// A space's file, with a Space for each of its instances.
struct SpaceFile {
  std::string name;
  fs::path path;
  /// The document as one line of JSON, with anchors and merges expanded and `name` filled in. Comments,
  /// layout, quoting and line ends do not affect it, and paths are kept as the file spells them.
  std::string definition;
  std::vector<Space> instances;  ///< at least one
};

}  // namespace autotune
