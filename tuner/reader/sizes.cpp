#include "reader/sizes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "expr/limits.hpp"
#include "expr/names.hpp"

namespace autotune {
namespace {

bool is_interval(const SpaceNode& item) {
  return item.is_map() && std::ranges::any_of(item.children, [](const SpaceNode& field) {
           return field.key == "between" || is_slip_for(field.key, "between");
         });
}

bool has_interval(SpaceNode& map) {
  return std::ranges::any_of(
      map.children, [](SpaceNode& entry) { return std::ranges::any_of(entry.items(), is_interval); });
}

void append_values(const Reading& reading, SpaceNode& item, std::vector<int64_t>& values) {
  if (item.is_map()) {
    append_range(reading, item, limit::sizes, values);
  } else {
    values.push_back(reading.integer(item));
  }
}

/// Appends every combination of a map's values that is new, the last size changing fastest.
void append_grid(const Reading& reading, SpaceNode& map, std::vector<Size>& sizes) {
  map.entries("{n: [1024, 4096]}");
  const std::vector<std::string>& names = reading.space.size_names;
  const Fields fields(map, "this size", names);
  std::vector<Size> grid{{}};
  for (const std::string& name : names) {
    std::vector<int64_t> values;
    for (SpaceNode& item : listed_values(fields.require(name, "1024"))) append_values(reading, item, values);
    remove_repeats(values);
    check_value_count(map, grid.size() * values.size(), limit::sizes);
    std::vector<Size> wider;
    for (const Size& size : grid) {
      for (const int64_t value : values) wider.emplace_back(size).push_back(value);
    }
    grid = std::move(wider);
  }
  for (Size& size : grid) {
    if (std::ranges::find(sizes, size) == sizes.end()) sizes.push_back(std::move(size));
  }
  check_value_count(map, sizes.size(), limit::sizes);
}

Interval read_interval(const Reading& reading, SpaceNode& item) {
  SpaceNode& ends = Fields(item, "this range", {"between"}).require("between", "[16, 8192]");
  if (ends.items().size() != 2)
    ends.refuse("`between` takes the lowest and the highest size; write it like [16, 8192]");
  const Interval interval{reading.integer(ends.items()[0]), reading.integer(ends.items()[1])};
  if (interval.low > interval.high)
    ends.refuse(fmt::format("no size lies between {} and {}; swap the ends", interval.low, interval.high));
  if (interval.low < 0) ends.refuse("a range of sizes cannot start below 0; list negative values instead");
  return interval;
}

SizeRange read_range(const Reading& reading, SpaceNode& map) {
  const Fields fields(map, "this size", reading.space.size_names);
  SizeRange range;
  for (const std::string& name : reading.space.size_names) {
    std::vector<Interval>& intervals = range.emplace_back();
    std::vector<int64_t> values;
    for (SpaceNode& item : listed_values(fields.require(name, "1024"))) {
      if (is_interval(item)) {
        intervals.push_back(read_interval(reading, item));
      } else {
        append_values(reading, item, values);
      }
    }
    for (const int64_t value : values) intervals.push_back({value, value});
  }
  return range;
}

void add_size_name(Reading& reading, const std::string& name, const Location& where) {
  reading.check_new_name({.where = where, .key = name}, "size");
  reading.space.size_names.push_back(name);
}

/// The space's definition gets the names of the columns and a digest of the shapes. So a header can be made
/// without the file, and a record is stale once the shapes have changed.
ShapesFile read_file_of_shapes(Reading& reading, SpaceNode& node) {
  const auto is_digest = [](const SpaceNode& field) { return field.key == "digest"; };
  SpaceNode stated = node;
  std::erase_if(stated.children, is_digest);
  Fields fields(stated, "`sizes` with a `file`", {"file", "columns"});
  const SpaceNode& name = *fields.find("file");
  ShapesFile file{.path = reading.path(name, name.scalar())};
  std::vector<std::string> columns;
  for (const SpaceNode& column : fields.items("columns")) {
    add_size_name(reading, columns.emplace_back(column.scalar()), column.where);
  }
  if (!reading.checks_files) return file;

  file = read_shapes_file(file.path, columns);
  SpaceNode listed{.kind = SpaceNode::Kind::list, .where = node.where, .key = "columns"};
  for (const std::string& column : file.columns) {
    if (columns.empty()) add_size_name(reading, column, file.header);
    listed.children.push_back({SpaceNode::Kind::scalar, node.where, column, "columns"});
  }
  node.children = {name, listed, {SpaceNode::Kind::scalar, node.where, file.digest(), "digest"}};
  return file;
}

/// The first of `requires` that the size breaks, or null. No GPU is known yet, so a typical one stands in for
/// it.
const Expression* broken_requirement(const Space& space, const Size& size) {
  static const Device device = typical_device(90);
  const std::vector<int64_t> values = space.bind({}, size, device);
  const auto broken = std::ranges::find_if(
      space.requirements, [&](const Expression& rule) { return rule.evaluate(values) == 0; });
  return broken == space.requirements.end() ? nullptr : &*broken;
}

/// A size that overflows in `requires` breaks it, as it does in the header.
bool meets_requirements(const Space& space, const Size& size) try {
  return broken_requirement(space, size) == nullptr;
} catch (const InputError&) {
  return false;
}

/// The shapes that may be measured. `served` gets all sizes.
std::vector<Shape> shapes_in_file(const Space& space, const ShapesFile& file, std::vector<Size>& served) {
  std::vector<Shape> shapes;
  for (const auto& [size, traffic] : file.shapes) {
    if (meets_requirements(space, size)) served.push_back(size);
    if (!space.may_measure(size)) continue;
    if (const Expression* broken = broken_requirement(space, size)) {
      throw InputError(
          {file.path.string(), traffic.line},
          fmt::format("{} breaks the requirement {}; remove it, or leave it out with `measure.where`",
                      to_text(space.describe_size(size)), excerpt(broken->text())));
    }
    shapes.push_back({size, traffic.weight});
  }
  return shapes;
}

/// Likewise, though `served` gets only a sample.
std::vector<Shape> shapes_in_range(const Space& space, const SizeRange& range, const Location& where,
                                   std::vector<Size>& served) {
  const SizeTest is_served = [&](const Size& size) { return meets_requirements(space, size); };
  std::vector<Shape> shapes =
      draw_shapes(range, [&](const Size& size) { return is_served(size) && space.may_measure(size); });
  if (shapes.empty())
    throw InputError(
        where,
        "no random size in a range meets `requires` and `measure.where`; loosen those, or list the sizes");
  std::ranges::transform(shapes, std::back_inserter(served), &Shape::size);
  if (space.measure.where)
    std::ranges::transform(draw_shapes(range, is_served), std::back_inserter(served), &Shape::size);
  std::ranges::copy_if(corners_of(range), std::back_inserter(served), is_served);
  return shapes;
}

/// A file may have a column such as `count`, which must not quietly become a size.
void refuse_unused_columns(const Space& space, const ShapesFile& file) {
  const std::set<Slot> used = launch_slots(space);
  for (size_t d = 0; d < space.size_names.size(); ++d) {
    if (used.contains(space.size_slot(d))) continue;
    throw InputError(file.header,
                     fmt::format("no launch or argument reads the column '{}'; name it `weight` if it counts "
                                 "launches, or list the sizes under `columns`",
                                 space.size_names[d]));
  }
}

}  // namespace

GivenSizes read_sizes(Reading& reading, SpaceNode& node) {
  GivenSizes given{node.where};
  if (const SpaceNode* file = node.is_map() ? node.find("file") : nullptr;
      file != nullptr && file->kind == SpaceNode::Kind::scalar) {
    given.takes_all_columns = node.find("columns") == nullptr;
    given.file = read_file_of_shapes(reading, node);
    return given;
  }
  for (SpaceNode& map : node.items()) {
    for (const SpaceNode& entry : map.entries("{n: [1024, 4096]} or {file: shapes.csv}")) {
      if (&map == &node.children.front()) add_size_name(reading, entry.key, entry.where);
    }
    if (has_interval(map)) {
      given.ranges.push_back(read_range(reading, map));
    } else {
      append_grid(reading, map, given.listed);
    }
  }
  return given;
}

std::vector<Size> read_listed_sizes(const Reading& reading, SpaceNode& node) {
  std::vector<Size> sizes;
  for (SpaceNode& map : node.items()) append_grid(reading, map, sizes);
  return sizes;
}

void choose_sizes(Reading& reading, const GivenSizes& given) {
  Space& space = reading.space;
  std::vector<Size> listed = given.listed;
  std::erase_if(listed, [&](const Size& size) { return !space.may_measure(size); });
  if (given.ranges.empty() && !given.file) {
    space.sizes = listed;
  } else if (reading.checks_files) {
    space.is_traffic = given.file.has_value();
    if (given.file && given.takes_all_columns) refuse_unused_columns(space, *given.file);
    std::vector<Size> served = given.listed;
    std::vector<Shape> all = given.file ? shapes_in_file(space, *given.file, served) : std::vector<Shape>();
    for (const SizeRange& range : given.ranges)
      std::ranges::copy(shapes_in_range(space, range, given.where, served), std::back_inserter(all));
    space.served_sizes = std::make_shared<const std::vector<Size>>(std::move(served));
    // Together, the listed sizes count as much as one range.
    for (const Size& size : listed) all.push_back({size, 1 / static_cast<double>(listed.size())});
    pick_shapes(std::move(all), listed, space);
  } else {
    return;
  }
  if (space.sizes.empty())
    throw InputError(space.measure.where.value().where(),
                     "`measure.where` leaves no size to measure; loosen it");
}

}  // namespace autotune
