#include "store/trial_merge.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "base/error.hpp"
#include "store/trials.hpp"

namespace autotune {
namespace {

// A study is known by its subject, its start, and its place among those that started in the same second. One
// that a later study has superseded in any file, as --fresh does, is retired and stays apart. The others of
// one subject, such as two shards that ran on one card, become one.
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

/// Merges other files of one card into its own.
class CardMerger {
 public:
  explicit CardMerger(const fs::path& own) : database_(own) {
    if (first_column(database_, "PRAGMA user_version").at(0) != std::to_string(trials_format)) {
      throw InputError({own.string()},
                       "these trials have another format; upgrade autotune, or delete the file");
    }
    for (const std::string& table : tables_)
      database_.execute(
          fmt::format("CREATE TEMP TABLE pooled_{0} AS SELECT 0 AS file, * FROM main.{0}", table));
  }

  void pool(const fs::path& other) {
    Statement(database_, "ATTACH ? AS other").with({other.string()}).step();
    ++files_;
    for (const std::string& table : tables_)
      database_.execute(fmt::format("INSERT INTO pooled_{0} SELECT {1}, * FROM other.{0}", table, files_));
    database_.execute("DETACH other");
  }

  void commit() {
    database_.execute(number_studies_anew);
    // Of two trials of one variant and size, the more telling stays.
    choose_rows_of("trials", "study", "new_id, parameters, size", "disturbed, status = 'ok', samples DESC",
                   {});
    // No trial that arrives is the work of an interrupted run here.
    choose_rows_of("studies", "id", "new_id", "started DESC",
                   {{"started", "new_start"},
                    {"variants_when_finished",
                     "(SELECT count(DISTINCT parameters) FROM merged_trials WHERE study = new_id)"}});
    database_.execute(
        "CREATE TEMP TABLE merged_nights AS SELECT DISTINCT space, instance, gpu, finished, size, "
        "parameters, "
        "time_us FROM pooled_nights ORDER BY finished, space, instance, gpu, size, parameters, time_us");
    if (std::ranges::none_of(tables_, [&](const std::string& table) { return differs(table); })) return;
    database_.execute(
        "BEGIN IMMEDIATE; DELETE FROM main.trials; DELETE FROM main.studies; DELETE FROM main.nights; "
        "INSERT INTO main.nights SELECT * FROM merged_nights; "
        "INSERT INTO main.studies SELECT * FROM merged_studies; "
        "INSERT INTO main.trials SELECT * FROM merged_trials; COMMIT");
  }

 private:
  /// Makes merged_TABLE, with the first row by `preference` of each `identity`. All columns break ties.
  void choose_rows_of(const std::string& table, const std::string& study_column, const std::string& identity,
                      const std::string& preference, std::map<std::string, std::string> replacements) {
    replacements[study_column] = "new_id";
    std::vector<std::string> selected;
    std::vector<std::string> order{preference};
    for (const std::string& column :
         first_column(database_, fmt::format("SELECT name FROM pragma_table_info('{}', 'main')", table))) {
      const auto replacement = replacements.find(column);
      selected.push_back(replacement == replacements.end() ? column : replacement->second + " AS " + column);
      if (replacement == replacements.end()) order.push_back(column);
    }
    database_.execute(
        fmt::format("CREATE TEMP TABLE merged_{0} AS SELECT {1} FROM (SELECT *, row_number() OVER (PARTITION "
                    "BY {2} ORDER "
                    "BY {3}) AS choice FROM pooled_{0} JOIN renumbered ON (from_file, old_id) = (file, {4})) "
                    "WHERE choice = 1",
                    table, fmt::join(selected, ", "), identity, fmt::join(order, ", "), study_column));
  }

  bool differs(const std::string& table) {
    return Statement(database_,
                     fmt::format("SELECT 1 WHERE EXISTS (SELECT * FROM merged_{0} EXCEPT SELECT * FROM "
                                 "main.{0}) OR EXISTS (SELECT * FROM main.{0} EXCEPT SELECT * FROM "
                                 "merged_{0})",
                                 table))
        .step();
  }

  Database database_;
  std::vector<std::string> tables_{"studies", "trials", "nights"};
  int files_ = 0;
};

fs::path log_beside(const fs::path& file) { return file.string() + "-wal"; }

}  // namespace

std::map<std::string, fs::path> trial_files(const fs::path& out) {
  std::map<std::string, fs::path> files;
  std::error_code none_yet;
  for (const fs::path& path : fs::directory_iterator(out / "trials", none_yet)) {
    if (path.extension() == ".sqlite") files[path.stem().string()] = path;
  }
  return files;
}

void copy_trial_file(const fs::path& from, const fs::path& to) {
  write_file(to, read_file(from), Durability::cache);
  if (fs::exists(log_beside(from)))
    write_file(log_beside(to), read_file(log_beside(from)), Durability::cache);
}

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

/// Returns whether the file has tables. Closing it folds its log in.
bool GatheredTrials::inspect(const fs::path& folder, const fs::path& original, const fs::path& copy) {
  const Location where{original.string()};
  int format = 0;
  bool is_intact = false;
  try {
    Database database(copy);
    format = std::stoi(first_column(database, "PRAGMA user_version").at(0));
    is_intact = first_column(database, "PRAGMA quick_check").at(0) == "ok";
    if (is_intact && format == trials_format) {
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
  if (format == 0 || format == trials_format) return format != 0;
  throw InputError(where,
                   fmt::format("these trials have format {}, and this autotune merges format {}; use the "
                               "same version on all machines",
                               format, trials_format));
}

bool GatheredTrials::has_measured(const fs::path& folder, const std::string& space,
                                  const std::string& gpu) const {
  return measured_.contains({folder, space, gpu});
}

void GatheredTrials::merge_into(const fs::path& out, const std::function<void()>& while_waiting) const {
  for (const auto& [card, copies] : copies_) {
    const FileLock no_run_on_card(trials_folder(out) / (card + ".lock"), while_waiting);
    const fs::path own = out / "trials" / (card + ".sqlite");
    if (!fs::exists(own) || fs::is_empty(own)) {
      fs::remove(log_beside(own));
      copy_trial_file(copies.front(), own);
    }
    CardMerger merger(own);
    for (const fs::path& copy : copies) merger.pool(copy);
    merger.commit();
  }
}

}  // namespace autotune
