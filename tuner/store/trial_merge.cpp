#include "store/trial_merge.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/error.hpp"
#include "store/trials.hpp"

namespace autotune {
namespace {

// Studies with the same space, instance, GPU and key (their `subject`) are merged into one, as when two
// shards ran on one card. The exception is a study that a later one has superseded in any file, as after
// --fresh: it is `retired` and stays separate. Across files, a study is identified by its subject, its start
// time, and its `place` among those that started in the same second.
constexpr const char* number_studies_anew = R"(
  CREATE TEMP TABLE renumbered AS
  WITH placed AS (
    SELECT file, id, started, json_array(space, instance, gpu, key) AS subject,
           row_number() OVER (PARTITION BY file, space, instance, gpu, key, started ORDER BY id) AS place,
           id < max(id) OVER (PARTITION BY file, space, instance, gpu, key) AS superseded
    FROM pooled_studies),
  judged AS (
    SELECT *, max(superseded) OVER (PARTITION BY subject, started, place) AS retired FROM placed),
  dated AS (
    SELECT *, iif(retired, started, max(started) OVER (PARTITION BY subject, retired)) AS new_start FROM judged)
  SELECT file AS from_file, id AS old_id, new_start,
         dense_rank() OVER (ORDER BY new_start, subject, NOT retired, retired * place) AS new_id
  FROM dated
)";

std::vector<std::string> first_column(Database& database, const std::string& sql) {
  std::vector<std::string> values;
  for (Statement row(database, sql); row.step();) values.push_back(row.text(0));
  return values;
}

/// A damaged row must not be merged, since it would make the destination's trials unreadable too.
bool has_damaged_row(Database& database) {
  return Statement(
             database,
             fmt::format(
                 "SELECT 1 FROM trials WHERE status NOT IN ('{}') OR NOT "
                 "(json_valid(parameters) AND json_valid(size) AND json_valid(ifnull(failed_at, size)))",
                 fmt::join(status_names, "', '")))
      .step();
}

/// Of two trials of one variant and size, the one with the lower rank is kept. It prefers an undisturbed
/// trial, then nvcc's code, then a failure, then more samples. The other columns only break ties.
constexpr std::string_view rank_of_trial =
    "({0}.disturbed, {0}.compiler != 'nvcc', {0}.status = 'ok', -{0}.samples, {0}.status, {0}.cause, "
    "ifnull({0}.failed_at, ''), "
    "{0}.time_us, {0}.error_us, ifnull({0}.registers, -1), ifnull({0}.spill_bytes, -1), "
    "ifnull({0}.shared_bytes, -1), {0}.seconds, {0}.compiler_gap, ifnull({0}.extra_files, ''))";

/// Merges other files of one card into its own, which is file 0. What is already in place is not written.
class CardMerger {
 public:
  explicit CardMerger(const fs::path& own) : database_(open_trials_for_writing(own)) {
    database_.execute(R"(
      PRAGMA foreign_keys = OFF;
      CREATE TEMP TABLE pooled_studies AS SELECT 0 AS file, * FROM main.studies;
      CREATE TEMP TABLE pooled_nights AS SELECT 0 AS file, * FROM main.nights;
      CREATE TEMP TABLE pooled_trials AS SELECT 0 AS file, * FROM main.trials WHERE false)");
  }

  void pool(const fs::path& other) {
    Statement(database_, "ATTACH ? AS other").with({other.string()}).step();
    ++files_;
    for (const char* table : {"studies", "trials", "nights"})
      database_.execute(fmt::format("INSERT INTO pooled_{0} SELECT {1}, * FROM other.{0}", table, files_));
    database_.execute("DETACH other");
  }

  void commit() {
    database_.execute(number_studies_anew);
    database_.execute("CREATE INDEX temp.by_origin ON renumbered (from_file, old_id); BEGIN IMMEDIATE");
    pool_own_trials_that_move();
    insert_pooled_trials();
    // Count all merged variants as finished, so that the next run does not treat them as an interrupted
    // run's.
    replace_if_new("studies", R"(
      SELECT new_id, space, instance, gpu, key,
             (SELECT count(DISTINCT parameters) FROM main.trials WHERE study = new_id), new_start
      FROM pooled_studies JOIN renumbered ON (from_file, old_id) = (file, id) GROUP BY new_id)");
    replace_if_new("nights", R"(
      SELECT DISTINCT space, instance, gpu, finished, size, parameters, time_us FROM pooled_nights
      ORDER BY finished, space, instance, gpu, size, parameters, time_us)");
    database_.execute("COMMIT");
  }

 private:
  void pool_own_trials_that_move() {
    database_.execute(R"(
      INSERT INTO pooled_trials SELECT 0, * FROM main.trials
        WHERE study IN (SELECT old_id FROM renumbered WHERE from_file = 0 AND old_id != new_id);
      DELETE FROM main.trials
        WHERE study NOT IN (SELECT old_id FROM renumbered WHERE from_file = 0 AND old_id = new_id))");
  }

  void insert_pooled_trials() {
    const std::vector<std::string> results =
        first_column(database_, "SELECT name FROM pragma_table_info('trials', 'main') WHERE NOT pk");
    database_.execute(fmt::format(
        R"(INSERT INTO main.trials (study, parameters, size, {0}) SELECT new_id, parameters, size, {0}
           FROM pooled_trials CROSS JOIN renumbered WHERE (from_file, old_id) = (file, study)
           ON CONFLICT (study, parameters, size) DO UPDATE SET ({0}) = (excluded.{1}) WHERE {2} < {3})",
        fmt::join(results, ", "), fmt::join(results, ", excluded."), fmt::format(rank_of_trial, "excluded"),
        fmt::format(rank_of_trial, "trials")));
  }

  /// Replaces the table with the result of the query `rows`. That result covers all of the table's own rows,
  /// so nothing is written unless it has a row that the table lacks.
  void replace_if_new(const std::string& table, const std::string& rows) {
    database_.execute(fmt::format("CREATE TEMP TABLE merged_{} AS {}", table, rows));
    if (Statement(database_, fmt::format("SELECT * FROM merged_{0} EXCEPT SELECT * FROM main.{0}", table))
            .step())
      database_.execute(
          fmt::format("DELETE FROM main.{0}; INSERT INTO main.{0} SELECT * FROM merged_{0}", table));
  }

  Database database_;
  int files_ = 0;
};

}  // namespace

GatheredTrials::GatheredTrials(const std::vector<fs::path>& folders) {
  size_t count = 0;
  for (const fs::path& folder : folders) {
    for (const auto& [card, original] : trial_files(folder)) {
      const fs::path copy = scratch_.path() / std::to_string(++count);
      copy_trial_file(original, copy);
      if (inspect(folder, original, copy)) copies_[card].push_back(copy);
    }
  }
}

/// Returns whether the file has tables. Closing it merges its write-ahead log into it.
bool GatheredTrials::inspect(const fs::path& folder, const fs::path& original, const fs::path& copy) {
  const Location where{original.string()};
  int format = 0;
  bool is_intact = false;
  try {
    Database database(copy);
    format = database.user_version();
    is_intact = first_column(database, "PRAGMA quick_check").at(0) == "ok";
    if (is_intact && format > 0 && format <= trials_format) {
      is_intact = !has_damaged_row(database);
      for (Statement row(database, "SELECT space, gpu FROM studies"); row.step();)
        measured_.emplace(folder, row.text(0), row.text(1));
    }
  } catch (const InputError&) {  // it names the copy
    is_intact = false;
  }
  if (!is_intact) {
    throw InputError(where,
                     "these trials are damaged, or were being written; merge again once their run has "
                     "ended, or delete the file");
  }
  if (format > 0 && format < trials_format) open_trials_for_writing(copy);  // which updates the copy's format
  if (format <= trials_format) return format != 0;
  throw InputError(where,
                   fmt::format("these trials have format {}, and this autotune merges format {}; use the "
                               "same version on all machines",
                               format, trials_format));
}

bool GatheredTrials::has_measured(const fs::path& folder, const std::string& space,
                                  const std::string& gpu) const {
  return measured_.contains({folder, space, gpu});
}

void GatheredTrials::merge_into(const fs::path& out, const CardWait& while_waiting) const {
  for (const auto& [card, copies] : copies_) {
    const FileLock no_run_on_card = lock_card(out, card, while_waiting);
    CardMerger merger(trial_file(out, card));
    for (const fs::path& copy : copies) merger.pool(copy);
    merger.commit();
  }
}

}  // namespace autotune
