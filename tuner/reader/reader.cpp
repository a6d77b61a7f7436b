#include "reader/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>

#include "base/text.hpp"
#include "expr/limits.hpp"
#include "expr/names.hpp"
#include "reader/sizes.hpp"
#include "t1/translate.hpp"

namespace autotune {
namespace {

void read_expected_files(Reading& reading, SpaceNode& files) {
  for (SpaceNode& entry : files.entries("{y: y.npy}")) {
    Argument& argument = reading.space.arguments[find_argument(reading.space, entry.key, entry)];
    if (!argument.is_result()) {
      entry.refuse(fmt::format("'{}' is no output or inout; give files for results only", entry.key));
    }
    argument.expected = read_data_file(reading, entry, argument.type);
  }
}

void read_reference(Reading& reading, SpaceNode& node) {
  Fields fields(node, "the reference", {"source", "kernel", "launch", "arguments", "steps", "loop", "files"});
  if (SpaceNode* files = fields.find("files")) {
    if (node.children.size() > 1) node.refuse("a reference is either a kernel or `files`; keep one");
    read_expected_files(reading, *files);
    return;
  }
  reading.space.reference = read_helper(reading, fields);
}

void read_checker(Reading& reading, SpaceNode& node) {
  Fields fields(node, "the checker", {"source", "kernel", "launch", "arguments"});
  reading.space.checker = read_helper(reading, fields);
  reading.space.checker->steps.front().is_checker = true;
}

double read_duration(SpaceNode& node) {
  const double seconds = parse_seconds(node.scalar());
  if (seconds <= 0)
    node.refuse(fmt::format("{} is not a duration; write one like 500ms, 30s or 2m", excerpt(node.text)));
  node.text = fmt::format("{}s", seconds);
  return seconds;
}

void read_measurement(Reading& reading, SpaceNode& node) {
  const Fields fields(node, "`measure`",
                      {"l2", "launches", "bytes", "flops", "timeout", "compile_timeout", "where"});
  Measurement& measure = reading.space.measure;
  if (const SpaceNode* l2 = fields.find("l2")) measure.cold_l2 = read_choice(*l2, {"cold", "warm"}) == 0;
  if (const SpaceNode* launches = fields.find("launches"))
    measure.single_launches = read_choice(*launches, {"stream", "single"}) == 1;
  if (SpaceNode* where = fields.find("where")) measure.where = reading.expression(*where, {.sizes = true});
  if (SpaceNode* bytes = fields.find("bytes")) measure.bytes = reading.expression(*bytes, per_launch);
  if (SpaceNode* flops = fields.find("flops")) measure.flops = reading.expression(*flops, per_launch);
  if (SpaceNode* timeout = fields.find("timeout")) measure.timeout_seconds = read_duration(*timeout);
  if (SpaceNode* timeout = fields.find("compile_timeout"))
    measure.compile_timeout_seconds = read_duration(*timeout);
}

void read_dispatch(Reading& reading, SpaceNode& node) {
  const Fields fields(node, "`dispatch`", {"max_instantiations", "tolerance", "by"});
  if (const SpaceNode* size = fields.find("by"))
    reading.space.dispatch_by = read_choice(*size, reading.space.size_names);
  if (SpaceNode* most = fields.find("max_instantiations")) {
    const int64_t count = reading.integer(*most);
    if (count < 1) most->refuse(fmt::format("`max_instantiations` is {}; write 1 or more", count));
    reading.space.max_instantiations = static_cast<int>(std::min<int64_t>(count, limit::values_per_file));
  }
  if (SpaceNode* tolerance = fields.find("tolerance")) {
    const bool is_percentage = tolerance->scalar().ends_with('%');
    if (is_percentage) tolerance->text.pop_back();
    const double fraction = reading.magnitude(*tolerance) / (is_percentage ? 100 : 1);
    if (fraction >= 1) tolerance->refuse("the tolerance is 100% or more; write it like 0.02 or 2%");
    tolerance->text = fmt::format("{}", fraction);
    reading.space.dispatch_tolerance = fraction;
  }
}

Space read_instance(Reading reading, Fields& fields) {
  Space& space = reading.space;
  for (const SpaceNode& reason : fields.items("unsupported")) space.unsupported.push_back(reason.scalar());
  SpaceNode* sizes = fields.find("sizes");
  GivenSizes given;
  if (sizes != nullptr) {
    given = read_sizes(reading, *sizes);
  } else {
    given.listed.emplace_back();
  }
  if (SpaceNode* parameters = fields.find("parameters")) read_parameters(reading, *parameters);
  if (SpaceNode* lets = fields.find("let")) read_lets(reading, *lets);
  for (SpaceNode& item : fields.items("requires"))
    space.requirements.push_back(reading.expression(item, per_size));
  for (SpaceNode& item : fields.items("constraints"))
    space.constraints.push_back(reading.expression(item, per_launch));
  if (SpaceNode* stated = fields.find("default")) read_default(reading, *stated);
  read_compilation(reading, fields);

  std::optional<Fields> verify;
  if (SpaceNode* node = fields.find("verify")) {
    verify.emplace(
        *node, "`verify`",
        std::vector<std::string>{"reference", "checker", "sizes", "rtol", "atol", "allow_nonfinite"});
  }
  reading.has_setup = fields.find("setup") != nullptr;
  read_arguments(reading, fields.require("arguments", "[{name: y, type: float32, count: n, role: output}]"),
                 verify ? &*verify : nullptr);
  read_steps(reading, fields);
  if (reading.has_setup) read_setup(reading, *fields.find("setup"));
  if (verify) {
    if (SpaceNode* reference = verify->find("reference")) read_reference(reading, *reference);
    if (SpaceNode* checker = verify->find("checker")) read_checker(reading, *checker);
    if (SpaceNode* checked = verify->find("sizes")) space.verify_sizes = read_listed_sizes(reading, *checked);
  }
  if (SpaceNode* measure = fields.find("measure")) read_measurement(reading, *measure);
  if (SpaceNode* dispatch = fields.find("dispatch")) read_dispatch(reading, *dispatch);
  trace_parameters(space);
  choose_sizes(reading, given);
  return std::move(space);
}

/// One Reading for each instance, with its name and values.
std::vector<Reading> list_instances(const Reading& common, SpaceNode& node) {
  std::vector<SpaceNode>& entries = node.entries("{f32: {T: float}, f16: {T: __half}}");
  if (entries.size() > limit::instances) {
    node.refuse(fmt::format("the space is over the limit of {} instances; split it", limit::instances));
  }
  std::vector<std::string> names;
  for (const SpaceNode& value : entries.front().entries("{T: float}")) {
    check_name(value.key, "value's", value.where);
    names.push_back(value.key);
  }
  std::vector<Reading> readings;
  for (SpaceNode& entry : entries) {
    check_name(entry.key, "instance", entry.where);
    for (const Reading& other : readings) {
      if (!boost::iequals(other.space.instance, entry.key)) continue;
      entry.refuse(fmt::format("'{}' and '{}' are the same in upper case; rename one", other.space.instance,
                               entry.key));
    }
    Reading& reading = readings.emplace_back(common);
    reading.space.instance = entry.key;
    reading.values_left /= entries.size();
    const Fields values(entry, fmt::format("the instance '{}'", entry.key), names);
    for (const std::string& name : names)
      reading.instance_values[name] = common.value(values.require(name, "..."));
  }
  return readings;
}

/// Returns the space's name. If the document has no `name`, the file's stem is added as one.
std::string read_name(SpaceNode& root, const fs::path& path) {
  std::erase_if(root.children, [](const SpaceNode& field) {
    return field.key == "name" && field.kind == SpaceNode::Kind::empty;
  });
  if (root.find("name") == nullptr) {
    const std::string stem = path.stem().string();
    if (const auto problem = stem == "gpu" ? "is reserved" : name_problem(stem)) {
      root.refuse(fmt::format("the space is named after its file, but {} {}; add a `name:` line",
                              excerpt(stem), *problem));
    }
    root.children.push_back({SpaceNode::Kind::scalar, root.where, stem, "name"});
  }
  const SpaceNode& name = *root.find("name");
  check_name(name.scalar(), "space's", name.where);
  if (name.text == "gpu") name.refuse("the name 'gpu' is reserved for tuned::gpu; choose another");
  return name.text;
}

SpaceFile read_document(SpaceNode root, const fs::path& path, bool checks_files) {
  if (!root.is_map())
    root.refuse("this is not a space; write a YAML map with source, kernel, launch and arguments");
  SpaceFile file{.name = read_name(root, path), .path = path};
  Fields fields(
      root, "the space",
      {"name",      "source",      "kernel",   "defines",         "preamble", "options",     "include_dirs",
       "instances", "sizes",       "requires", "parameters",      "let",      "constraints", "default",
       "launch",    "steps",       "loop",     "arguments",       "setup",    "verify",      "measure",
       "dispatch",  "unsupported", "compiler", "compile_commands"});
  const Reading common{.space = {.name = file.name, .file = path, .default_where = {path.string()}},
                       .checks_files = checks_files && fields.find("unsupported") == nullptr,
                       .values_left = limit::values_per_file};
  SpaceNode* instances = fields.find("instances");
  for (const Reading& reading :
       instances != nullptr ? list_instances(common, *instances) : std::vector{common}) {
    try {
      file.instances.push_back(read_instance(reading, fields));
    } catch (const InputError& mistake) {
      if (file.instances.empty()) throw;
      throw InputError(fmt::format("{} (in the instance '{}')", mistake.what(), reading.space.instance));
    }
  }
  file.definition = dump_json(root);
  return file;
}

bool is_t1_file(const fs::path& path) {
  std::error_code ignored;
  return path.extension() == ".json" && fs::file_size(path, ignored) <= limit::file_bytes &&
         t1::is_t1(read_file(path), path);
}

std::vector<fs::path> spaces_in(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (const fs::path& path : fs::directory_iterator(folder, error)) {
    const bool is_yaml = path.extension() == ".yaml" || path.extension() == ".yml";
    if (!path.filename().string().starts_with('.') && (is_yaml || is_t1_file(path))) paths.push_back(path);
  }
  if (error) throw InputError(Location{folder.string()}, "cannot be listed: " + error.message());
  if (paths.empty())
    throw InputError(Location{folder.string()},
                     "has no .yaml file and no T1 file; name a space, or a folder of them");
  std::ranges::sort(paths);
  return paths;
}

std::string read_space_text(const fs::path& path) {
  const Location where{path.string()};
  std::error_code ignored;
  if (fs::is_other(path, ignored)) throw InputError(where, "is not a regular file; name a space's file");
  if (fs::is_regular_file(path, ignored) && fs::file_size(path, ignored) > limit::file_bytes) {
    throw InputError(where, fmt::format("is over the limit of {} MiB for a space; use ranges for long lists",
                                        limit::file_bytes >> 20));
  }
  return read_file(path);
}

}  // namespace

SpaceFile read_space(const fs::path& path, ReadFor purpose) {
  const std::string text = read_space_text(path);
  const bool is_t1 = t1::is_t1(text, path);
  SpaceFile file =
      read_document(is_t1 ? t1::translate(text, path).load() : load_yaml(text, path.string()), path, true);
  for (Space& space : file.instances) space.is_from_t1 = is_t1;
  const std::vector<std::string>& reasons = file.instances.front().unsupported;
  if (purpose == ReadFor::counting || reasons.empty()) return file;
  throw InputError(Location{path.string()},
                   fmt::format("this space can only be counted, with `autotune check --compile none`:\n  {}",
                               fmt::join(reasons, "\n  ")));
}

std::string import_t1(const fs::path& path) {
  const t1::Translation translation = t1::translate(read_space_text(path), path);
  read_document(translation.load(), path, true);
  return translation.yaml;
}

std::vector<SpaceFile> read_spaces(const std::vector<std::string>& files_and_folders, ReadFor purpose) {
  std::vector<SpaceFile> files;
  std::error_code ignored;
  for (const fs::path given : files_and_folders) {
    for (const fs::path& path : fs::is_directory(given, ignored) ? spaces_in(given) : std::vector{given}) {
      SpaceFile file = read_space(path, purpose);
      const auto twin = std::ranges::find_if(
          files, [&](const SpaceFile& other) { return boost::iequals(other.name, file.name); });
      if (twin == files.end()) {
        files.push_back(std::move(file));
      } else if (!fs::equivalent(twin->path, path, ignored)) {
        throw InputError(Location{path.string()},
                         fmt::format("the name '{}' is taken by {}; give one another `name:`", file.name,
                                     twin->path.string()));
      }
    }
  }
  return files;
}

SpaceFile read_definition(const std::string& definition, const fs::path& path) {
  SpaceFile file = read_document(load_json(definition, path.string()), path, false);
  for (Space& space : file.instances) space.is_from_t1 = path.extension() == ".json";
  return file;
}

}  // namespace autotune
