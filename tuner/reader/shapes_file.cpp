#include "reader/shapes_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <boost/algorithm/string/trim_all.hpp>
#include <boost/tokenizer.hpp>
#include <charconv>
#include <cmath>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "expr/limits.hpp"
#include "expr/names.hpp"

namespace autotune {
namespace {

using Cells = std::vector<std::string>;

std::string text_of_file(const fs::path& path) {
  const Location where{path.string()};
  if (fs::file_size(path) > limit::shapes_file_bytes) {
    throw InputError(
        where, fmt::format("is over the limit of {} MiB; give each shape once, with its count as `weight`",
                           limit::shapes_file_bytes >> 20));
  }
  std::string text =
      boost::erase_all_copy(read_file(path), "\xEF\xBB\xBF");  // joined files have several marks
  if (text.find('\0') != std::string::npos)
    throw InputError(where, "is UTF-16 or a spreadsheet's own format; save it as CSV in UTF-8");
  boost::replace_all(text, "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
  return text;
}

/// Nothing unless the whole text is a number.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

Cells cells_of(std::string row, char separator) {
  if (separator == ' ') boost::trim_all(row);
  Cells cells;
  for (const std::string& cell :
       boost::tokenizer(row, boost::escaped_list_separator<char>("", {separator}, "\"")))
    cells.push_back(boost::trim_copy(cell));
  return cells;
}

/// Whether a quoted cell is still open at the end of the row.
bool ends_in_quotes(const std::string& row, const Location& where) {
  bool is_open = false;
  for (size_t at = row.find('"'); at != std::string::npos; at = row.find('"', at + 1)) {
    const size_t before = at == 0 ? std::string::npos : row.find_last_not_of(' ', at - 1);
    if (!is_open && before != std::string::npos &&
        std::string_view(",;\t\"").find(row[before]) == std::string::npos)
      throw InputError(where,
                       "a quote stands within a cell; remove it, or put the cell in quotes and double it");
    is_open = !is_open;
  }
  return is_open;
}

/// The commonest of those that spreadsheets write, or else the blank, which NumPy writes.
char separator_in(const std::string& row) {
  const char commonest =
      std::ranges::max({',', ';', '\t'}, {}, [&](char c) { return std::ranges::count(row, c); });
  return row.find(commonest) == std::string::npos && boost::trim_copy(row).find(' ') != std::string::npos
             ? ' '
             : commonest;
}

/// Calls `visit` with the cells and the line of each row that is neither blank nor a comment.
void for_each_row(const fs::path& path, const std::function<void(const Cells&, const Location&)>& visit) {
  const std::string text = text_of_file(path);
  std::optional<char> separator;
  Location where{path.string()};
  std::pair<std::string, Location> comment;
  std::string row;
  bool is_in_quotes = false;
  for (int number = 0; const std::string_view line : lines_of(text)) {
    ++number;
    if (!is_in_quotes) where.line = number;
    if (number == 1 && line.starts_with("sep=")) continue;  // Excel's hint
    if (!is_in_quotes && line.starts_with('#')) {
      comment = {std::string(line.substr(1)), where};
      continue;
    }
    row += line;
    is_in_quotes = ends_in_quotes(row, where);
    if (is_in_quotes) continue;
    const char own_separator = separator ? *separator : separator_in(row);
    const Cells cells = cells_of(std::exchange(row, {}), own_separator);
    if (std::ranges::all_of(cells, &std::string::empty)) continue;
    // NumPy writes the names as a comment.
    if (!separator && !comment.first.empty() && parse_number<double>(cells.front()))
      visit(cells_of(comment.first, own_separator), comment.second);
    separator = own_separator;
    visit(cells, where);
  }
  if (is_in_quotes) throw InputError(where, "a quote opens here and never closes; close or remove it");
}

/// Takes 4096.0 and 1e6 too, as pandas and NumPy write them, but not 1.000, which is a thousand in many
/// countries.
int64_t read_extent(const std::string& cell, const std::string& column, const Location& where) {
  if (const auto integer = parse_number<int64_t>(cell)) return *integer;
  const double number = parse_number<double>(cell).value_or(NAN);
  if (number == std::trunc(number) && std::abs(number) < 0x1p53 && !cell.ends_with(".000"))
    return static_cast<int64_t>(number);
  throw InputError(
      where, fmt::format("{} in the column '{}' is not a whole number; write digits only. If that column "
                         "is no size, name those that are in `columns`",
                         excerpt(cell), column));
}

double read_weight(std::string_view cell, const Location& where) {
  const bool is_percentage = cell.ends_with('%');
  const double weight =
      parse_number<double>(cell.substr(0, cell.size() - (is_percentage ? 1 : 0))).value_or(NAN);
  if (cell.ends_with(".000") && weight > 0)
    throw InputError(where, fmt::format("the weight {} is in thousands in many countries; write digits only",
                                        excerpt(cell)));
  if (weight >= 0 && weight < 1e100) return weight / (is_percentage ? 100 : 1);
  throw InputError(where,
                   fmt::format("the weight {} is not a number of 0 or more; write it like 1200 or 0.25, with "
                               "no comma",
                               excerpt(cell)));
}

/// Turns rows into shapes, by the names in the first row.
class RowReader {
 public:
  RowReader(Cells header, ShapesFile& file) : header_(std::move(header)), file_(file) {
    const Cells& names = header_;
    const auto is_weight = [](const std::string& name) { return boost::iequals(name, "weight"); };
    if (file.columns.empty()) {
      std::ranges::copy_if(names, std::back_inserter(file.columns),
                           [&](const std::string& name) { return !name.empty() && !is_weight(name); });
    }
    if (file.columns.empty() || parse_number<double>(file.columns.front()))
      throw InputError(file.header, "the first line must name the sizes; add one like m,n,k");
    for (const std::string& column : file.columns) {
      if (std::ranges::count(names, column) > 1)
        throw InputError(file.header, fmt::format("two columns are named {}; rename one", excerpt(column)));
      places_.push_back(std::ranges::find(names, column) - names.begin());
      if (places_.back() == names.size())
        throw InputError(file.header,
                         fmt::format("there is no column {}; {}", excerpt(column), suggest(column, names)));
    }
    if (const auto weight = std::ranges::find_if(names, is_weight); weight != names.end())
      weight_place_ = weight - names.begin();
  }

  void add(Cells cells, const Location& where) {
    // Logs that were joined repeat their first line.
    if (cells == header_) return;
    while (cells.size() > header_.size() && cells.back().empty()) cells.pop_back();
    if (cells.size() > header_.size()) {
      throw InputError(
          where, fmt::format("this line has {} cells, but the first has {}; write numbers with no comma",
                             cells.size(), header_.size()));
    }
    cells.resize(header_.size());
    Size size;
    for (const size_t place : places_)
      size.push_back(read_extent(cells[place], file_.columns[size.size()], where));
    const double weight = weight_place_ ? read_weight(cells[*weight_place_], where) : 1;
    if (weight == 0) return;
    file_.shapes.try_emplace(size, ShapesFile::Traffic{0, where.line}).first->second.weight += weight;
    if (file_.shapes.size() > limit::shapes) {
      throw InputError(where,
                       fmt::format("the file is over the limit of {} distinct shapes; keep the commonest, or "
                                   "give ranges with `between`",
                                   limit::shapes));
    }
  }

 private:
  Cells header_;
  ShapesFile& file_;
  std::vector<size_t> places_;  ///< of the sizes among the cells
  std::optional<size_t> weight_place_;
};

}  // namespace

std::string ShapesFile::digest() const {
  std::string text;
  for (const auto& [size, traffic] : shapes)
    text += fmt::format("{} {:.6g}\n", fmt::join(size, " "), traffic.weight);
  return hash_of(text);
}

ShapesFile read_shapes_file(const fs::path& path, const std::vector<std::string>& columns) {
  ShapesFile file{.path = path, .columns = columns};
  std::optional<RowReader> rows;
  for_each_row(path, [&](const Cells& cells, const Location& where) {
    if (rows) {
      rows->add(cells, where);
    } else {
      file.header = where;
      rows.emplace(cells, file);
    }
  });
  if (file.shapes.empty()) {
    throw InputError({path.string()},
                     "has no shapes; write a line of names such as m,n,k, and then a line for each shape");
  }
  return file;
}

}  // namespace autotune
