#pragma once

#include <map>
#include <string>

#include "emit/csv.hpp"
#include "trial/settings_json.hpp"

namespace autotune {

/// What the page calls a size.
std::string size_label(const Settings& size);

/// A space's trials that can be compared: for each instance and GPU, those with the key of the latest study,
/// from all cards.
class LatestTrials {
 public:
  LatestTrials(const fs::path& out, std::string space);

  const std::string& space() const { return space_; }
  /// For the subject's instance and GPU: `variants`, `parameters`, `trials` and `failures`. Trials are in
  /// columns of numbers, which a browser reads far sooner than an object for each.
  OrderedJson for_page(const Study& subject, const Reproducer& reproducer) const;

 private:
  struct Dated {
    std::string started;
    Trial trial;
  };
  struct Comparable {
    std::string last_started;
    std::map<std::string, std::map<std::string, Dated>> by_variant_and_size;
  };
  const Comparable* latest(const Study& subject) const;

  std::string space_;
  std::map<std::tuple<std::string, std::string, std::string>, Comparable> by_instance_gpu_and_key_;
};

}  // namespace autotune
