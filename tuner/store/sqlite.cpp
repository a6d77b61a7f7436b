#include "store/sqlite.hpp"

#include <fmt/core.h>
#include <sqlite3.h>
#include <unistd.h>

#include "base/error.hpp"
#include "base/overloaded.hpp"

namespace autotune {
namespace {

std::string file_uri(const fs::path& path) {
  std::string uri = "file://";
  for (const char c : fs::absolute(path).string())
    uri += c == '%' || c == '?' || c == '#' ? fmt::format("%{:x}", int{c}) : std::string(1, c);
  return uri;
}

/// Even to read, SQLite needs a log and its index beside the file.
const char* reading_mode(const fs::path& path) {
  std::error_code ignored;
  if (fs::exists(write_ahead_log(path), ignored)) return "mode=ro";
  // Only a writable connection removes those two files when it closes.
  if (access(path.c_str(), W_OK) == 0 && access(fs::absolute(path).parent_path().c_str(), W_OK) == 0)
    return "mode=rw";
  // Immutable mode takes no lock, so it is the last resort. There is no log, so no process is writing.
  return "mode=ro&immutable=1";
}

}  // namespace

fs::path write_ahead_log(const fs::path& database) { return database.string() + "-wal"; }

InputError damaged_database(const fs::path& path, const std::string& cause) {
  return {{path.string()}, cause + "; delete the file to measure anew, which leaves the records as they are"};
}

Database::Database(const fs::path& path, Use use)
    : path_(path), use_(use), handle_(nullptr, sqlite3_close_v2) {
  sqlite3* opened = nullptr;
  const std::string uri = file_uri(path) + "?" + (use == Use::reading ? reading_mode(path) : "mode=rwc");
  const int code = sqlite3_open_v2(
      uri.c_str(), &opened,
      SQLITE_OPEN_URI | SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(opened);
  check(code);
  sqlite3_busy_timeout(opened, 30'000);
  if (use == Use::reading) execute("PRAGMA query_only = ON");
}

int Database::user_version() {
  Statement query(*this, "PRAGMA user_version");
  query.step();
  return static_cast<int>(query.integer(0));
}

void Database::execute(const std::string& sql) {
  check(sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

int Database::check(int code) const {
  if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) return code;
  const std::string cause = sqlite3_errmsg(handle_.get());
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) throw damaged_database(path_, cause);
  if (use_ == Use::reading)
    throw MachineError(
        fmt::format("{}: {}; check that it and the files beside it are readable", path_.string(), cause));
  throw MachineError(fmt::format(
      "{}: {}; make sure that the disk has room and is writable, and run the same command to resume",
      path_.string(), cause));
}

Statement::Statement(Database& database, const std::string& sql)
    : database_(database), handle_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* prepared = nullptr;
  database.check(sqlite3_prepare_v2(database.handle_.get(), sql.c_str(), -1, &prepared, nullptr));
  handle_.reset(prepared);
}

Statement& Statement::with(const std::vector<Cell>& values) {
  sqlite3_stmt* statement = handle_.get();
  sqlite3_reset(statement);
  int index = 0;
  const Overloaded bind{[&](std::nullptr_t) { return sqlite3_bind_null(statement, index); },
                        [&](int64_t value) { return sqlite3_bind_int64(statement, index, value); },
                        [&](double value) { return sqlite3_bind_double(statement, index, value); },
                        [&](const std::string& value) {
                          return sqlite3_bind_text(statement, index, value.c_str(), -1, SQLITE_TRANSIENT);
                        }};
  for (const Cell& value : values) {
    ++index;
    database_.check(std::visit(bind, value));
  }
  return *this;
}

bool Statement::step() { return database_.check(sqlite3_step(handle_.get())) == SQLITE_ROW; }

int64_t Statement::integer(int column) const { return sqlite3_column_int64(handle_.get(), column); }

double Statement::real(int column) const { return sqlite3_column_double(handle_.get(), column); }

std::string_view Statement::view(int column) const {
  const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(handle_.get(), column));
  return text == nullptr ? "" : text;
}

bool Statement::is_null(int column) const {
  return sqlite3_column_type(handle_.get(), column) == SQLITE_NULL;
}

}  // namespace autotune
