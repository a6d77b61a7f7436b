// One GPU type's part of a fleet run. Each job, and each task of an array, has an output folder of its own,
// so no SQLite file has writers on two hosts. A job reports by a file, since Slurm forgets jobs and may keep
// no accounts.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "cli/child_runs.hpp"

namespace autotune {

class TypeJobs {
 public:
  /// `night` is an absolute folder for this run of `fleet`. Touches no file.
  TypeJobs(const Arguments& arguments, const ChildRuns& runs, const std::string& type, const fs::path& night);

  const std::string& type() const { return type_; }
  /// Holds the jobs' output folders, scripts and logs.
  const fs::path& home() const { return home_; }
  /// Of the jobs that have been submitted.
  const std::vector<std::string>& numbers() const { return numbers_; }
  /// The sbatch commands with their scripts, as a shell would take them.
  std::string listing() const;

  /// Seeds the folders with the records and this type's trials, and submits the jobs.
  void submit();
  /// Once no job runs: merges what they have left.
  void merge_results();
  /// Likewise: how each job that failed ended, and where its log is.
  std::vector<std::string> failures() const;
  /// The worst of the jobs' exit statuses, with 3 for one that did not end by itself.
  int status() const;
  /// What the job that chose the winners printed.
  std::string results() const;
  /// Leaves only scripts and logs.
  void tidy() const;

 private:
  struct Job {
    std::string name;
    std::string script;
    Words options;
  };

  std::string script(const std::string& directives, const std::string& work) const;
  Words sbatch(const Job& job, const std::string& after) const;
  void seed(const fs::path& folder);
  std::optional<int> status_of(const std::string& part) const;
  fs::path known_cards_file() const;

  std::string type_;
  fs::path out_;
  fs::path home_;
  Words sbatch_options_;
  std::vector<Job> jobs_;           ///< each waits for the one before
  std::vector<std::string> parts_;  ///< the folders in `home_`: one for each shard, and last the deciding one
  std::vector<std::string> numbers_;
  std::map<fs::path, std::string> seeds_;  ///< hashes of the files that the folders were given
};

}  // namespace autotune
