#include "store/trials.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "store/settings_reader.hpp"
#include "trial/settings_json.hpp"

namespace autotune {
namespace {

constexpr int64_t studies_kept = 8;  // of each space and instance
constexpr int64_t most_variants_in_a_study = 1'000'000;
constexpr int64_t past_winners_kept = 10'000;  // winners of each space and instance

constexpr std::string_view trials_schema = R"(
  CREATE TABLE IF NOT EXISTS studies (
    id INTEGER PRIMARY KEY,
    space TEXT NOT NULL,
    instance TEXT NOT NULL,
    gpu TEXT NOT NULL,
    key TEXT NOT NULL,
    variants_when_finished INTEGER NOT NULL DEFAULT 0,
    started TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now')));
  CREATE TABLE IF NOT EXISTS trials (
    study INTEGER NOT NULL REFERENCES studies ON DELETE CASCADE,
    parameters TEXT NOT NULL,
    size TEXT NOT NULL,
    status TEXT NOT NULL,
    cause TEXT NOT NULL,
    failed_at TEXT,
    time_us REAL NOT NULL,
    error_us REAL NOT NULL,
    samples INTEGER NOT NULL,
    disturbed INTEGER NOT NULL,
    registers INTEGER,
    spill_bytes INTEGER,
    shared_bytes INTEGER,
    seconds REAL NOT NULL,
    PRIMARY KEY (study, parameters, size)) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS nights (
    space TEXT NOT NULL,
    instance TEXT NOT NULL,
    gpu TEXT NOT NULL,
    finished TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now')),
    size TEXT NOT NULL,
    parameters TEXT NOT NULL,
    time_us REAL NOT NULL);
)";

/// What turns format 1 into format 2. All older trials were NVRTC's, and their studies' keys cover all their
/// files.
constexpr std::string_view to_format_2 = R"(
  ALTER TABLE trials ADD COLUMN compiler TEXT NOT NULL DEFAULT 'nvrtc';
  ALTER TABLE trials ADD COLUMN compiler_gap REAL NOT NULL DEFAULT 0;
  ALTER TABLE trials ADD COLUMN extra_files TEXT;
)";

/// 0 for a file that has no tables yet.
int format_of(Database& database) {
  const int format = database.user_version();
  if (format <= trials_format) return format;
  throw InputError({database.path().string()},
                   fmt::format("these trials have format {}, from a newer autotune than this one, "
                               "which reads format {}; upgrade autotune",
                               format, trials_format));
}

Database open_own_trials(const fs::path& out, const std::string& card) {
  trials_folder(out);
  return open_trials_for_writing(trial_file(out, card));
}

int64_t open_study(Database& database, const Study& study, bool fresh) {
  const std::vector<Statement::Cell> identity{study.space, study.instance, study.gpu, study.key};
  Statement latest(database,
                   "SELECT id, variants_when_finished FROM studies WHERE (space, instance, gpu, key) = (?, "
                   "?, ?, ?) ORDER BY id DESC");
  if (fresh || !latest.with(identity).step() || latest.integer(1) >= most_variants_in_a_study) {
    Statement(database, "INSERT INTO studies (space, instance, gpu, key) VALUES (?, ?, ?, ?)")
        .with(identity)
        .step();
    Statement(database,
              "DELETE FROM studies WHERE id IN (SELECT id FROM studies WHERE (space, instance) = (?, ?) "
              "ORDER BY id DESC LIMIT -1 OFFSET ?)")
        .with({study.space, study.instance, studies_kept})
        .step();
    latest.with(identity).step();
  }
  return latest.integer(0);
}

Status stored_status(const Database& database, std::string_view name) {
  const auto* found = std::ranges::find(status_names, name);
  if (found == status_names.end()) throw damaged_database(database.path(), "a row's status is damaged");
  return static_cast<Status>(found - status_names.begin());
}

FileHashes stored_files(const Database& database, std::string_view text) try {
  return OrderedJson::parse(text);
} catch (const OrderedJson::exception&) {
  throw damaged_database(database.path(), "a row's list of files is damaged");
}

void visit_study(Database& database, int64_t study, const std::function<void(const Trial&)>& visit) {
  // A file that is only read keeps its format.
  Statement row(
      database,
      fmt::format("SELECT parameters, size, status, cause, failed_at, time_us, error_us, samples, disturbed, "
                  "registers, spill_bytes, shared_bytes, seconds, {} FROM trials WHERE study = ?",
                  format_of(database) == 1 ? "'nvrtc', 0, NULL" : "compiler, compiler_gap, extra_files"));
  SettingsReader parameters(database.path());
  SettingsReader sizes(database.path());
  Trial trial;
  for (row.with({study}); row.step();) {
    trial.parameters = parameters.read(row.view(0));
    trial.size = sizes.read(row.view(1));
    trial.verdict = {.status = stored_status(database, row.view(2)),
                     .cause = row.text(3),
                     .time = {row.real(5), row.real(6), static_cast<int>(row.integer(7))},
                     .disturbed = row.integer(8) != 0};
    if (const std::string_view size = row.view(4); !size.empty()) trial.verdict.failed_at = sizes.read(size);
    if (!row.is_null(9)) {
      trial.verdict.resources = {static_cast<int>(row.integer(9)), static_cast<int>(row.integer(10)),
                                 static_cast<int>(row.integer(11))};
    }
    trial.seconds = row.real(12);
    trial.verdict.compiler = row.view(13) == name_of(Compiler::nvcc) ? Compiler::nvcc : Compiler::nvrtc;
    trial.verdict.compiler_gap = static_cast<float>(row.real(14));
    trial.extra_files = row.is_null(15) ? FileHashes() : stored_files(database, row.view(15));
    visit(trial);
  }
}

void for_each_card(const fs::path& out, const std::function<void(Database&)>& visit) {
  for (const auto& [card, path] : trial_files(out)) {
    Database database(path, Database::Use::reading);
    if (format_of(database) > 0) visit(database);
  }
}

/// The studies that have trials and match `selection`, an SQL condition.
void for_each_study(Database& database, const std::string& selection,
                    const std::vector<Statement::Cell>& values,
                    const std::function<void(int64_t id, const Study&)>& visit) {
  Statement row(
      database,
      "SELECT id, space, instance, gpu, key, started FROM studies WHERE EXISTS (SELECT 1 FROM trials "
      "WHERE study = id) AND " +
          selection);
  for (row.with(values); row.step();)
    visit(row.integer(0),
          {row.text(1), row.text(2), row.text(3), row.text(4), row.text(5), database.path().stem()});
}

void visit_studies(Database& database, const std::string& selection,
                   const std::vector<Statement::Cell>& values, const TrialVisitor& visit) {
  for_each_study(database, selection, values, [&](int64_t id, const Study& study) {
    visit_study(database, id, [&](const Trial& trial) { visit(study, trial); });
  });
}

}  // namespace

Database open_trials_for_writing(const fs::path& path) {
  Database database(path);
  if (format_of(database) == 0) {
    // Create the tables without syncing: that would be a large part of a short first run, and an empty file
    // has nothing to lose.
    database.execute(
        fmt::format("PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL; BEGIN IMMEDIATE; {} "
                    "{} PRAGMA user_version = {}; COMMIT",
                    trials_schema, to_format_2, trials_format));
  } else if (format_of(database) == 1) {
    database.execute(fmt::format("BEGIN IMMEDIATE; {} PRAGMA user_version = 2; COMMIT", to_format_2));
  }
  database.execute("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON");
  return database;
}

TrialLog::TrialLog(const fs::path& out, const std::string& card, const Study& study, bool fresh)
    : database_(open_own_trials(out, card)),
      study_(open_study(database_, study, fresh)),
      insert_(database_,
              "INSERT OR REPLACE INTO trials VALUES (?1, ?2, ?3, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, "
              "coalesce((SELECT seconds FROM trials WHERE (study, parameters, size) = (?1, ?2, ?3)), ?), ?, "
              "?, ?)") {
  Statement spent(database_, "SELECT max(seconds) FROM trials WHERE study = ?");
  spent.with({study_}).step();
  seconds_before_ = spent.real(0);
}

void TrialLog::for_each_stored(const std::function<void(const Trial&)>& visit) {
  visit_study(database_, study_, visit);
}

void TrialLog::put(const Trial& trial) {
  const Verdict& verdict = trial.verdict;
  const Statement::Cell failed_at =
      verdict.failed_at ? Statement::Cell(json_text(*verdict.failed_at)) : nullptr;
  const auto resource = [&](int Resources::* member) {
    return verdict.resources ? Statement::Cell(int64_t{*verdict.resources.*member}) : nullptr;
  };
  insert_
      .with({study_, json_text(trial.parameters), json_text(trial.size), std::string(name_of(verdict.status)),
             verdict.cause, failed_at, verdict.time.time_us, verdict.time.error_us,
             int64_t{verdict.time.samples}, int64_t{verdict.disturbed ? 1 : 0},
             resource(&Resources::registers), resource(&Resources::spill_bytes),
             resource(&Resources::shared_bytes), seconds_before_ + since_opened_.seconds(),
             std::string(name_of(verdict.compiler)), double{verdict.compiler_gap},
             trial.extra_files.empty() ? nullptr : Statement::Cell(json_text(trial.extra_files))})
      .step();
}

size_t TrialLog::variants_when_finished() {
  Statement query(database_, "SELECT variants_when_finished FROM studies WHERE id = ?");
  query.with({study_}).step();
  return query.integer(0);
}

void TrialLog::finish(size_t variants, const std::vector<Winner>& winners) {
  Statement night(database_,
                  "INSERT INTO nights (space, instance, gpu, size, parameters, time_us) SELECT space, "
                  "instance, gpu, ?, ?, ? FROM studies WHERE id = ?");
  for (const Winner& winner : winners)
    night.with({json_text(winner.size), json_text(winner.parameters), winner.time_us, study_}).step();
  Statement(database_,
            "DELETE FROM nights WHERE rowid IN (SELECT nights.rowid FROM nights JOIN studies USING (space, "
            "instance) WHERE id = ? ORDER BY 1 DESC LIMIT -1 OFFSET ?)")
      .with({study_, past_winners_kept})
      .step();
  Statement(database_, "UPDATE studies SET variants_when_finished = ? WHERE id = ?")
      .with({static_cast<int64_t>(variants), study_})
      .step();
}

std::vector<Study> stored_studies(const fs::path& out) {
  std::vector<Study> studies;
  for_each_card(out, [&](Database& database) {
    for_each_study(database, "true ORDER BY id", {},
                   [&](int64_t /*id*/, const Study& study) { studies.push_back(study); });
  });
  return studies;
}

void for_each_trial(const fs::path& out, const std::string& space, const TrialVisitor& visit) {
  for_each_card(
      out, [&](Database& database) { visit_studies(database, "space = ? ORDER BY id", {space}, visit); });
}

void for_each_trial_like(const fs::path& out, const Study& study, const TrialVisitor& visit) {
  Database database(trial_file(out, study.card), Database::Use::reading);
  visit_studies(database, "(space, instance, gpu, key) = (?, ?, ?, ?) ORDER BY id",
                {study.space, study.instance, study.gpu, study.key}, visit);
}

void for_each_recent_trial(const fs::path& out, const std::string& space, const std::string& instance,
                           int64_t studies, const TrialVisitor& visit) {
  for_each_card(out, [&](Database& database) {
    visit_studies(database, "(space, instance) = (?, ?) ORDER BY id DESC LIMIT ?", {space, instance, studies},
                  visit);
  });
}

void for_each_past_winner(const fs::path& out, const std::function<void(const PastWinner&)>& visit) {
  for_each_card(out, [&](Database& database) {
    Statement row(
        database,
        "SELECT finished, space, instance, gpu, size, parameters, time_us FROM nights ORDER BY rowid");
    SettingsReader sizes(database.path());
    SettingsReader parameters(database.path());
    while (row.step()) {
      visit({row.text(0), row.text(1), row.text(2), row.text(3), sizes.read(row.view(4)),
             parameters.read(row.view(5)), row.real(6)});
    }
  });
}

}  // namespace autotune
