// Builds SpaceNodes from yaml-cpp's parser events. yaml-cpp's own tree would hide duplicate keys, and would
// not limit how far aliases expand.
#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <map>
#include <optional>
#include <sstream>

#include "base/text.hpp"
#include "expr/limits.hpp"
#include "expr/names.hpp"
#include "space/document.hpp"

namespace autotune {
namespace {

class TreeBuilder final : public YAML::EventHandler {
 public:
  TreeBuilder(std::string text, std::string file) : text_(std::move(text)), file_(std::move(file)) {
    // Removing NULs keeps ASCII characters at their columns in a UTF-16 file too. Only ASCII is looked up in
    // this text.
    std::erase(text_, '\0');
    lines_ = lines_of(text_);
  }

  SpaceNode take_root() {
    if (open_quote_) throw InputError(*open_quote_, "this quote is never closed; close it");
    return std::move(root_);
  }

  InputError explain(const YAML::Exception& error) const {
    const std::string_view line = source_at(error.mark.line, 0);
    const auto has = [&](char c) { return line.find(c) != std::string_view::npos; };
    std::string_view remedy = "check the indentation, and that quotes and brackets here and above are closed";
    if (has('?') || has('!') || has('*') || has('%')) remedy = "if the line holds an expression, quote it";
    if (has('\t')) remedy = "indent with blanks, not tabs";
    return {locate(error.mark), fmt::format("not valid YAML: {}; {}", error.msg, remedy)};
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // For a stray ',', yaml-cpp would report empty documents for ever.
    if (mark.pos == document_start_) throw YAML::ParserException(mark, "unexpected character");
    document_start_ = mark.pos;
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add({.where = locate(mark)}, anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) {
      throw InputError(locate(mark), "this alias stands within its own anchor; remove it");
    }
    SpaceNode copy = found->second;
    copy.where = locate(mark);
    charge_tree(copy, copy.where, open_.size());
    attach(std::move(copy));
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    check_tag(mark, tag);
    if (tag == "?") check_plain(mark, value);
    add({.kind = SpaceNode::Kind::scalar, .where = locate(mark), .text = boost::trim_copy(value)}, anchor);
    // Detects an unclosed quote: its text ends with the file's last line break, and nothing follows it.
    const std::string_view source = source_at(mark.line, mark.column);
    const bool is_open = (source.starts_with('"') || source.starts_with('\'')) &&
                         source.find(source.front(), 1) == std::string_view::npos;
    if (is_open && (value.ends_with(' ') || value.ends_with('\n'))) open_quote_ = locate(mark);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    open(SpaceNode::Kind::list, mark, tag, anchor, style);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    open(SpaceNode::Kind::map, mark, tag, anchor, style);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Collection {
    SpaceNode node;
    YAML::anchor_t anchor;
    bool is_flow;
    std::optional<SpaceNode> key{};  ///< read, and awaiting its value
  };

  Location locate(const YAML::Mark& mark) const {
    return {file_, std::min(mark.line + 1, static_cast<int>(lines_.size()))};
  }

  std::string_view source_at(size_t line, size_t column) const {
    return line < lines_.size() && column < lines_[line].size() ? lines_[line].substr(column) : "";
  }

  void check_tag(const YAML::Mark& mark, const std::string& tag) const {
    const bool is_quoted = tag == "!" && !source_at(mark.line, mark.column).starts_with('!');
    if (tag.empty() || tag == "?" || is_quoted || tag == "tag:yaml.org,2002:str") return;
    throw InputError(locate(mark), "YAML reads a leading '!' as a tag; quote the expression, or write `not`");
  }

  void check_plain(const YAML::Mark& mark, const std::string& value) const {
    if (open_.empty()) return;
    if (open_.back().is_flow && std::ranges::count(value, '(') > std::ranges::count(value, ')')) {
      throw InputError(locate(mark), fmt::format("{} lacks a ')': within [] or {{}}, YAML splits at every "
                                                 "comma; quote the whole expression",
                                                 excerpt(value)));
    }
    // YAML joins an item that is indented too far to the one above, where its '-' would be read as a
    // subtraction.
    const std::string_view source = source_at(mark.line, mark.column);
    if (!open_.back().node.is_map() && value.size() > source.size() &&
        value.starts_with(boost::trim_copy(std::string(source)) + " - ")) {
      throw InputError(locate(mark),
                       "YAML joins the next line to this item; align the dashes, or quote the "
                       "expression if it goes on there");
    }
  }

  void charge(const SpaceNode& node, const Location& where, size_t depth) {
    if (depth > limit::nesting) {
      throw InputError(where,
                       fmt::format("nesting is over the limit of {} levels; flatten it", limit::nesting));
    }
    bytes_ += node.text.size() + node.key.size();
    if (++nodes_ > limit::expanded_nodes || bytes_ > limit::expanded_bytes) {
      throw InputError(where,
                       fmt::format("with aliases expanded, the file is over the limit of {} values and "
                                   "{} MiB; use fewer aliases, and ranges for long lists",
                                   limit::expanded_nodes, limit::expanded_bytes >> 20));
    }
  }

  void charge_tree(const SpaceNode& node, const Location& where, size_t depth) {
    charge(node, where, depth);
    for (const SpaceNode& child : node.children) charge_tree(child, where, depth + 1);
  }

  void open(SpaceNode::Kind kind, const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
            YAML::EmitterStyle::value style) {
    check_tag(mark, tag);
    open_.push_back({{.kind = kind, .where = locate(mark)}, anchor, style == YAML::EmitterStyle::Flow});
    charge(open_.back().node, locate(mark), open_.size());
  }

  void close() {
    Collection closed = std::move(open_.back());
    open_.pop_back();
    if (closed.node.is_map()) expand_merge(closed.node);
    add(std::move(closed.node), closed.anchor);
  }

  /// Expands the merge key `<<`. The merged keys take its position in the map, as do the map's own keys that
  /// override them.
  static void expand_merge(SpaceNode& map) {
    if (map.find("<<") == nullptr) return;
    SpaceNode merged{.kind = SpaceNode::Kind::map, .where = map.where, .key = map.key};
    const auto take = [&](const SpaceNode& entry) {
      const SpaceNode* own = map.find(entry.key);
      if (merged.find(entry.key) == nullptr) insert(merged, own != nullptr ? *own : entry);
    };
    for (SpaceNode& entry : map.children) {
      if (entry.key != "<<") {
        take(entry);
        continue;
      }
      for (SpaceNode& source : entry.items()) std::ranges::for_each(source.entries("<<: *anchor"), take);
    }
    map = std::move(merged);
  }

  static void insert(SpaceNode& map, SpaceNode entry) {
    if (const SpaceNode* first = map.find(entry.key)) {
      entry.refuse(fmt::format("duplicate key {}, first on line {}; remove one", excerpt(entry.key),
                               first->where.line));
    }
    if (map.children.size() == limit::keys_per_map) {
      entry.refuse(fmt::format("the map is over the limit of {} keys; use fewer", limit::keys_per_map));
    }
    map.children.push_back(std::move(entry));
  }

  void add(SpaceNode node, YAML::anchor_t anchor) {
    if (node.kind == SpaceNode::Kind::scalar || node.kind == SpaceNode::Kind::empty)
      charge(node, node.where, 0);
    if (anchor != YAML::NullAnchor) anchors_[anchor] = node;
    if (node.kind == SpaceNode::Kind::scalar) open_quote_.reset();
    attach(std::move(node));
  }

  void set_key(SpaceNode& node, const std::string& key) {
    node.key = key;
    if (node.kind != SpaceNode::Kind::list) return;
    for (SpaceNode& item : node.children) {
      bytes_ += key.size();
      if (bytes_ <= limit::expanded_bytes) set_key(item, key);
    }
  }

  void attach(SpaceNode node) {
    if (open_.empty()) {
      if (node.kind == SpaceNode::Kind::empty) return;
      if (root_.kind != SpaceNode::Kind::empty)
        node.refuse("a second YAML document starts; keep one space to a file");
      root_ = std::move(node);
      return;
    }
    Collection& parent = open_.back();
    if (!parent.node.is_map()) {
      parent.node.children.push_back(std::move(node));
    } else if (!parent.key) {
      if (node.kind != SpaceNode::Kind::scalar)
        node.refuse("a key must be a name; write one, in quotes if it is 'null'");
      parent.key = std::move(node);
    } else {
      node.where = parent.key->where;
      set_key(node, parent.key->text);
      parent.key.reset();
      insert(parent.node, std::move(node));
    }
  }

  std::string text_;
  std::vector<std::string_view> lines_;
  std::string file_;
  SpaceNode root_;
  std::vector<Collection> open_;
  std::map<YAML::anchor_t, SpaceNode> anchors_;
  std::optional<Location> open_quote_;
  int document_start_ = -1;
  size_t nodes_ = 0;
  size_t bytes_ = 0;
};

}  // namespace

SpaceNode load_yaml(const std::string& text, const std::string& file) {
  if (text.find('\r') != std::string::npos && text.find('\n') == std::string::npos) {
    throw InputError(Location{file}, "its lines end in CR alone; save it with LF or CRLF line ends");
  }
  TreeBuilder builder(text, file);
  std::istringstream stream(text);
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    throw builder.explain(error);
  }
  SpaceNode root = builder.take_root();
  if (root.kind == SpaceNode::Kind::empty) {
    throw InputError(Location{file},
                     "the file is empty; `autotune init KERNEL.cu` writes a space to start from");
  }
  return root;
}

}  // namespace autotune
