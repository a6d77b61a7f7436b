// The Slurm jobs for one type of GPU. Each job, and each task of an array, has its own output folder, so that
// no SQLite file has writers on two hosts. A job writes its exit status to a file, since Slurm forgets
// finished jobs unless accounting is set up.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "fleet/messages.hpp"
#include "fleet/slurm_options.hpp"
#include "records/publish.hpp"

namespace autotune {

/// The Slurm jobs that tune on one type of GPU.
class GpuTypeJobs {
 public:
  /// `run_folder` is an absolute folder for this run of `fleet`. Touches no file.
  GpuTypeJobs(const SlurmOptions& options, const TuneCommands& commands, const std::string& type,
              fs::path out, const fs::path& run_folder);

  const std::string& type() const { return type_; }
  /// Holds the jobs' output folders, scripts and logs.
  const fs::path& folder() const { return folder_; }
  /// Slurm's numbers for the jobs that have been submitted.
  const std::vector<std::string>& numbers() const { return numbers_; }
  /// The sbatch commands with their scripts, as a shell would take them.
  std::string listing() const;

  /// Copies the records and this type's trials into the jobs' folders, and submits the jobs.
  void submit(const FleetMessages& messages);
  /// Merges the jobs' records and trials. Call this and the methods below only after all jobs have ended.
  void merge_results(const Publisher& publisher, const FleetMessages& messages);
  /// How each failed job ended, and where its log is.
  std::vector<std::string> failures() const;
  /// The worst of the jobs' exit statuses, with 3 for one that did not end by itself.
  int status() const;
  /// What the job that chose the winners printed.
  std::string results() const;
  /// Leaves only scripts and logs.
  void remove_output_folders() const;

 private:
  struct Job {
    std::string name;
    std::string script;
    Words options;
  };

  std::string script(const std::string& directives, const std::string& work) const;
  Words sbatch(const Job& job, const std::string& after) const;
  void prepare_folder(const fs::path& folder, const FleetMessages& messages);
  std::optional<int> status_of(const std::string& part) const;
  fs::path known_cards_file() const;

  std::string type_;
  fs::path out_;
  fs::path folder_;
  Words sbatch_options_;
  std::vector<Job> jobs_;           ///< each waits for the one before
  std::vector<std::string> parts_;  ///< the folders in `folder_`: one for each shard, then the finals'
  std::vector<std::string> numbers_;
  std::map<fs::path, std::string> copied_files_;  ///< the hash of each file that prepare_folder() copied
};

}  // namespace autotune
