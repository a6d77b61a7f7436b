#pragma once

#include <map>
#include <string>
#include <tuple>

#include "report/reproducer.hpp"
#include "trial/settings_json.hpp"

namespace autotune {

/// The label of a size on the page.
std::string size_label(const Settings& size);

/// Reads an output folder's trials for the report, one space, instance and GPU at a time.
class ReportTrials {
 public:
  /// What the page shows of one instance on one GPU.
  struct ForPage {
    OrderedJson trials;
    std::vector<Settings> sizes;  ///< at which there are trials
  };

  explicit ReportTrials(fs::path out);

  /// `variants`, `parameters`, `trials` and `failures`, of the trials that can be compared: those with the
  /// key of the subject's latest study, from all cards. Also its `nights`. Trials are in columns of numbers,
  /// which a browser reads far sooner than an object for each.
  ForPage for_page(const Study& subject, const Reproducer& reproducer) const;

 private:
  struct ShownWinner {
    std::string finished;
    std::string size;
    std::string parameters;
    double time_us;
  };
  struct History {
    std::vector<Study> studies;
    std::vector<ShownWinner> nights;  ///< oldest first
  };

  fs::path out_;
  std::map<std::tuple<std::string, std::string, std::string>, History> by_space_instance_and_gpu_;
};

}  // namespace autotune
