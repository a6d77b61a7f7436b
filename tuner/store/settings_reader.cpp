#include "store/settings_reader.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "store/sqlite.hpp"

namespace autotune {
namespace {

class SettingsEvents final : public nlohmann::json::json_sax_t {
 public:
  explicit SettingsEvents(Settings& settings) : settings_(settings) { settings_.entries.clear(); }

  bool start_object(size_t /*size*/) override { return settings_.entries.empty(); }
  bool end_object() override { return true; }
  bool key(std::string& name) override {
    settings_.entries.emplace_back(name, false);
    return true;
  }
  bool boolean(bool value) override { return set(value); }
  bool number_integer(int64_t value) override { return set(value); }
  bool number_unsigned(uint64_t value) override { return set(static_cast<int64_t>(value)); }
  bool string(std::string& value) override { return set(value); }

  bool null() override { return false; }
  bool number_float(double /*value*/, const std::string& /*text*/) override { return false; }
  bool binary(binary_t& /*bytes*/) override { return false; }
  bool start_array(size_t /*size*/) override { return false; }
  bool end_array() override { return false; }
  bool parse_error(size_t /*at*/, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    return false;
  }

 private:
  bool set(Value value) {
    if (settings_.entries.empty()) return false;
    settings_.entries.back().second = std::move(value);
    return true;
  }

  Settings& settings_;
};

}  // namespace

const Settings& SettingsReader::read(std::string_view json) {
  if (json == last_json_) return last_;
  SettingsEvents events(last_);
  if (!nlohmann::json::sax_parse(json, &events)) {
    last_json_.reset();
    throw damaged_database(file_, "a row's parameters or sizes are damaged");
  }
  last_json_ = json;
  return last_;
}

}  // namespace autotune
