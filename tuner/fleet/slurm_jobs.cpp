#include "fleet/slurm_jobs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <charconv>

#include "base/environment.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "fleet/merge_folders.hpp"
#include "fleet/slurm.hpp"
#include "store/sqlite.hpp"

namespace autotune {
namespace {

constexpr const char* final_part = "all";

}  // namespace

GpuTypeJobs::GpuTypeJobs(const SlurmOptions& options, const TuneCommands& commands, const std::string& type,
                         fs::path out, const fs::path& run_folder)
    : type_(type), out_(std::move(out)), folder_(run_folder / type) {
  if (options.cpus_per_task)
    sbatch_options_.push_back(fmt::format("--cpus-per-task={}", *options.cpus_per_task));
  std::ranges::copy(options.sbatch_options, std::back_inserter(sbatch_options_));
  const auto log = [&](const std::string& part) {
    return Words{
        fmt::format("--output={}/{}.log", boost::replace_all_copy(folder_.string(), "%", "%%"), part)};
  };
  const auto tuning = [](const Words& words) {
    return shell_line(words) + R"( --out "$out" >"$out.results")";
  };
  const std::string final_prologue = fmt::format("out=$home/{}\n", final_part) + R"(rm -f "$out.status")"
                                                                                 "\n";

  const size_t shards = options.shards;
  if (shards == 1) {
    jobs_.push_back({"tune", script("", final_prologue + tuning(commands.whole())), log(final_part)});
    parts_ = {final_part};
    return;
  }
  for (size_t shard = 1; shard <= shards; ++shard) parts_.push_back(fmt::format("shard{}", shard));
  const std::string shard_script = fmt::format(R"(out=$home/shard$SLURM_ARRAY_TASK_ID
rm -f "$out.status"
{} --shard "$SLURM_ARRAY_TASK_ID/{}")",
                                               tuning(commands.shard(shards)), shards);
  const std::string finals_script =
      fmt::format(R"({}set --
for shard in {}; do
  grep -qsx '[012]' "$home/$shard.status" || {{ echo "No finals, since $shard failed." >&2; exit 3; }}
  set -- "$@" "$home/$shard"
done
{} merge "$@" --out "$out" --quiet &&
  {})",
                  final_prologue, fmt::join(parts_, " "), shell_quote(program_path().string()),
                  tuning(commands.finals()));
  jobs_.push_back(
      {"shards", script(fmt::format("#SBATCH --array=1-{}\n", shards), shard_script), log("shard%a")});
  jobs_.push_back({"finals", script("", finals_script), log(final_part)});
  parts_.emplace_back(final_part);
}

std::string GpuTypeJobs::script(const std::string& directives, const std::string& work) const {
  return fmt::format(R"(#!/bin/sh
#SBATCH --job-name=autotune-{0}
#SBATCH --nodes=1 --ntasks=1 --gres=gpu:{0}:1
#SBATCH --requeue --open-mode=append
{1}cd {2} || exit 3
home={3}
{4}
status=$?
echo $status >"$out.status"
exit $status
)",
                     type_, directives, shell_quote(fs::current_path().string()),
                     shell_quote(folder_.string()), work);
}

Words GpuTypeJobs::sbatch(const Job& job, const std::string& after) const {
  Words words{"sbatch", "--parsable"};
  for (const Words& options : {job.options, sbatch_options_})
    std::ranges::copy(options, std::back_inserter(words));
  if (!after.empty()) words.push_back("--dependency=afterany:" + after);
  return words;
}

std::string GpuTypeJobs::listing() const {
  std::string text;
  for (const Job& job : jobs_)
    text += fmt::format("{} <<'END_OF_JOB'\n{}END_OF_JOB\n\n",
                        shell_line(sbatch(job, text.empty() ? "" : "SHARDS")), job.script);
  return text;
}

fs::path GpuTypeJobs::known_cards_file() const { return out_ / "trials" / (type_ + ".cards"); }

void GpuTypeJobs::prepare_folder(const fs::path& folder, const FleetMessages& messages) {
  fs::create_directories(folder / "trials");
  for (const Record& record : read_records(out_)) write_record(folder, moved_record(record, out_, folder));
  // Slurm's type names are chosen by the site, so the cards of a type are remembered from earlier jobs.
  const std::string known = read_file_if_any(known_cards_file());
  for (const auto& [card, file] : trial_files(out_)) {
    if (!known.empty() && std::ranges::count(lines_of(known), card) == 0) continue;
    const FileLock no_run_on_card = lock_card(out_, card, announced_wait(messages));
    copy_trial_file(file, trial_file(folder, card));
  }
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) copied_files_[entry.path()] = hash_of_file(entry.path());
  }
  for (const auto& [card, file] : trial_files(folder)) copied_files_.erase(write_ahead_log(file));
}

void GpuTypeJobs::submit(const FleetMessages& messages) {
  for (const std::string& part : parts_) prepare_folder(folder_ / part, messages);
  for (const Job& job : jobs_) {
    const fs::path file = folder_ / (job.name + ".sh");
    write_file(file, job.script);
    Words words = sbatch(job, numbers_.empty() ? "" : numbers_.back());
    words.push_back(file.string());
    numbers_.push_back(submit_job(words));
  }
}

void GpuTypeJobs::merge_results(const Publisher& publisher, const FleetMessages& messages) {
  // A copied file that the job did not change holds nothing new, and the original may have changed since.
  for (const auto& [file, hash] : copied_files_) {
    if (fs::exists(file) && !fs::exists(write_ahead_log(file)) && hash_of_file(file) == hash)
      fs::remove(file);
  }
  const std::string known = read_file_if_any(known_cards_file());
  std::set<std::string> cards;
  for (const std::string_view card : lines_of(known)) cards.emplace(card);
  std::vector<fs::path> folders;
  for (const std::string& part : parts_) {
    for (const auto& [card, file] : trial_files(folders.emplace_back(folder_ / part))) cards.insert(card);
  }
  merge_folders(publisher, folders, UpdateHeader::later, messages);
  if (!cards.empty()) write_file(known_cards_file(), fmt::format("{}\n", fmt::join(cards, "\n")));
}

std::optional<int> GpuTypeJobs::status_of(const std::string& part) const {
  const std::string text = read_file_if_any(folder_ / (part + ".status"));
  int status = 0;
  const bool is_number = std::from_chars(text.data(), text.data() + text.size(), status).ec == std::errc();
  return is_number ? std::optional(status) : std::nullopt;
}

std::vector<std::string> GpuTypeJobs::failures() const {
  std::vector<std::string> failures;
  for (const std::string& part : parts_) {
    const std::optional<int> status = status_of(part);
    if (status == 0) continue;
    const fs::path log = folder_ / (part + ".log");
    failures.push_back(fmt::format(
        "{} {}{}",
        part == final_part ? "job " + numbers_.back() : fmt::format("{} of job {}", part, numbers_.front()),
        status ? fmt::format("exited {}", *status)
               : "did not finish: it was cancelled, ran out of time, or lost its node or a shard",
        fs::exists(log) ? "; see " + log.string() : ""));
  }
  return failures;
}

int GpuTypeJobs::status() const {
  int worst = 0;
  for (const std::string& part : parts_) worst = std::max(worst, std::min(status_of(part).value_or(3), 3));
  return worst;
}

std::string GpuTypeJobs::results() const {
  std::string text = read_file_if_any(folder_ / fmt::format("{}.results", final_part));
  // The job's line about the header refers to its own temporary folder, so it is left out.
  for (const bool changed : {true, false})
    boost::erase_all(text, publication_line(folder_ / final_part, changed));
  return text;
}

void GpuTypeJobs::remove_output_folders() const {
  std::error_code ignored;
  for (const std::string& part : parts_) fs::remove_all(folder_ / part, ignored);
}

}  // namespace autotune
