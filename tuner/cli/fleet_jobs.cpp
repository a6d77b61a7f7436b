#include "cli/fleet_jobs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <charconv>

#include "base/environment.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "cli/merge.hpp"
#include "cli/publish.hpp"
#include "cli/slurm.hpp"
#include "records/record_merge.hpp"
#include "store/sqlite.hpp"

namespace autotune {
namespace {

constexpr const char* deciding_part = "all";

}  // namespace

TypeJobs::TypeJobs(const Arguments& arguments, const ChildRuns& runs, const std::string& type,
                   const fs::path& night)
    : type_(type), out_(arguments.out()), home_(night / type) {
  if (arguments.has("jobs")) sbatch_options_.push_back(fmt::format("--cpus-per-task={}", arguments.jobs()));
  if (arguments.has("sbatch"))
    std::ranges::copy(arguments.options.at("sbatch"), std::back_inserter(sbatch_options_));
  const auto log = [&](const std::string& part) {
    return Words{fmt::format("--output={}/{}.log", boost::replace_all_copy(home_.string(), "%", "%%"), part)};
  };
  const auto tuning = [](const Words& words) {
    return shell_line(words) + R"( --out "$out" >"$out.results")";
  };
  const std::string decide = fmt::format("out=$home/{}\n", deciding_part) + R"(rm -f "$out.status")"
                                                                            "\n";

  const int64_t shards = arguments.integer("shards", 1, 1000).value_or(1);
  if (shards == 1) {
    jobs_.push_back({"tune", script("", decide + tuning(runs.whole())), log(deciding_part)});
    parts_ = {deciding_part};
    return;
  }
  for (int64_t shard = 1; shard <= shards; ++shard) parts_.push_back(fmt::format("shard{}", shard));
  const std::string screen = fmt::format(R"(out=$home/shard$SLURM_ARRAY_TASK_ID
rm -f "$out.status"
{} --shard "$SLURM_ARRAY_TASK_ID/{}")",
                                         tuning(runs.shard(shards)), shards);
  const std::string race = fmt::format(R"({}set --
for shard in {}; do
  grep -qsx '[012]' "$home/$shard.status" || {{ echo "No finals, since $shard failed." >&2; exit 3; }}
  set -- "$@" "$home/$shard"
done
{} merge "$@" --out "$out" --quiet &&
  {})",
                                       decide, fmt::join(parts_, " "), shell_quote(program_path().string()),
                                       tuning(runs.finals()));
  jobs_.push_back({"shards", script(fmt::format("#SBATCH --array=1-{}\n", shards), screen), log("shard%a")});
  jobs_.push_back({"finals", script("", race), log(deciding_part)});
  parts_.emplace_back(deciding_part);
}

std::string TypeJobs::script(const std::string& directives, const std::string& work) const {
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
                     type_, directives, shell_quote(fs::current_path().string()), shell_quote(home_.string()),
                     work);
}

Words TypeJobs::sbatch(const Job& job, const std::string& after) const {
  Words words{"sbatch", "--parsable"};
  for (const Words& options : {job.options, sbatch_options_})
    std::ranges::copy(options, std::back_inserter(words));
  if (!after.empty()) words.push_back("--dependency=afterany:" + after);
  return words;
}

std::string TypeJobs::listing() const {
  std::string text;
  for (const Job& job : jobs_)
    text += fmt::format("{} <<'END_OF_JOB'\n{}END_OF_JOB\n\n",
                        shell_line(sbatch(job, text.empty() ? "" : "SHARDS")), job.script);
  return text;
}

fs::path TypeJobs::known_cards_file() const { return out_ / "trials" / (type_ + ".cards"); }

void TypeJobs::seed(const fs::path& folder) {
  fs::create_directories(folder / "trials");
  for (const Record& record : read_records(out_)) write_record(folder, moved_record(record, out_, folder));
  // A type's name is the site's own, so which cards it stands for is learnt from its jobs.
  const std::string known = read_file_if_any(known_cards_file());
  for (const auto& [card, file] : trial_files(out_)) {
    if (!known.empty() && std::ranges::count(lines_of(known), card) == 0) continue;
    const FileLock no_run_on_card = lock_card(out_, card, announced_wait());
    copy_trial_file(file, trial_file(folder, card));
  }
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) seeds_[entry.path()] = hash_of_file(entry.path());
  }
  for (const auto& [card, file] : trial_files(folder)) seeds_.erase(write_ahead_log(file));
}

void TypeJobs::submit() {
  for (const std::string& part : parts_) seed(home_ / part);
  for (const Job& job : jobs_) {
    const fs::path file = home_ / (job.name + ".sh");
    write_file(file, job.script);
    Words words = sbatch(job, numbers_.empty() ? "" : numbers_.back());
    words.push_back(file.string());
    numbers_.push_back(submit_job(words));
  }
}

void TypeJobs::merge_results() {
  // What is still as it was given is no news, and may be out of date by now.
  for (const auto& [file, hash] : seeds_) {
    if (fs::exists(file) && !fs::exists(write_ahead_log(file)) && hash_of_file(file) == hash)
      fs::remove(file);
  }
  const std::string known = read_file_if_any(known_cards_file());
  std::set<std::string> cards;
  for (const std::string_view card : lines_of(known)) cards.emplace(card);
  std::vector<fs::path> folders;
  for (const std::string& part : parts_) {
    for (const auto& [card, file] : trial_files(folders.emplace_back(home_ / part))) cards.insert(card);
  }
  merge_folders(out_, folders, Emitting::later);
  if (!cards.empty()) write_file(known_cards_file(), fmt::format("{}\n", fmt::join(cards, "\n")));
}

std::optional<int> TypeJobs::status_of(const std::string& part) const {
  const std::string text = read_file_if_any(home_ / (part + ".status"));
  int status = 0;
  const bool is_number = std::from_chars(text.data(), text.data() + text.size(), status).ec == std::errc();
  return is_number ? std::optional(status) : std::nullopt;
}

std::vector<std::string> TypeJobs::failures() const {
  std::vector<std::string> failures;
  for (const std::string& part : parts_) {
    const std::optional<int> status = status_of(part);
    if (status == 0) continue;
    const fs::path log = home_ / (part + ".log");
    failures.push_back(
        fmt::format("{} {}{}",
                    part == deciding_part ? "job " + numbers_.back()
                                          : fmt::format("{} of job {}", part, numbers_.front()),
                    status ? fmt::format("exited {}", *status)
                           : "did not finish: it was cancelled, ran out of time, or lost its node or a shard",
                    fs::exists(log) ? "; see " + log.string() : ""));
  }
  return failures;
}

int TypeJobs::status() const {
  int worst = 0;
  for (const std::string& part : parts_) worst = std::max(worst, std::min(status_of(part).value_or(3), 3));
  return worst;
}

std::string TypeJobs::results() const {
  std::string text = read_file_if_any(home_ / fmt::format("{}.results", deciding_part));
  // The header that the job wrote was only its own folder's.
  for (const bool changed : {true, false})
    boost::erase_all(text, publication_line(home_ / deciding_part, changed));
  return text;
}

void TypeJobs::tidy() const {
  std::error_code ignored;
  for (const std::string& part : parts_) fs::remove_all(home_ / part, ignored);
}

}  // namespace autotune
