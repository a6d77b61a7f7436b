#include "t1/field.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "expr/names.hpp"

namespace autotune::t1 {

Field::operator bool() const { return json_ != nullptr && !json_->is_null(); }

Field Field::operator[](const char* key) const {
  if (*this && !json_->is_object()) refuse(fmt::format("this must be an object; write {{\"{}\": ...}}", key));
  return {*this && json_->contains(key) ? &json_->at(key) : nullptr, file_,
          path_.empty() ? key : path_ + "." + key};
}

std::vector<Field> Field::items() const {
  if (!*this) return {};
  if (!json_->is_array()) return {*this};
  std::vector<Field> fields;
  for (const nlohmann::json& item : *json_)
    fields.emplace_back(&item, file_, fmt::format("{}[{}]", path_, fields.size()));
  return fields;
}

std::string Field::text() const {
  if (!*this) refuse("this is missing; add it");
  if (json_->is_string()) return json_->get<std::string>();
  if (json_->is_structured()) refuse("this must be one value; write a string or a number");
  return json_->dump();
}

std::string Field::choice(const std::vector<std::string>& choices) const {
  std::string value = text_or(choices.front());
  if (std::ranges::count(choices, value) > 0) return value;
  refuse(fmt::format("{} is not supported; {}", excerpt(value), suggest(value, choices)));
}

void Field::refuse_python(const std::string& cause) const {
  refuse(fmt::format("in {}, {}", excerpt(text()), cause));
}

}  // namespace autotune::t1
