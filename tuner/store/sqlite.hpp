#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/error.hpp"
#include "base/files.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace autotune {

InputError damaged_database(const fs::path& path, const std::string& cause);

/// The path of the database's write-ahead log, which exists while it is open or after its writer was killed.
fs::path write_ahead_log(const fs::path& database);

/// An SQLite connection, for one thread at a time. Failures throw an Error that names the file.
class Database {
 public:
  /// Writing creates the file if need be. Reading needs no right to write.
  enum class Use : bool { reading, writing };

  explicit Database(const fs::path& path, Use use = Use::writing);
  const fs::path& path() const { return path_; }
  int user_version();
  /// Runs statements that take no values.
  void execute(const std::string& sql);

 private:
  friend class Statement;
  int check(int code) const;

  fs::path path_;
  Use use_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

/// A prepared SQL statement.
class Statement {
 public:
  using Cell = std::variant<std::nullptr_t, int64_t, double, std::string>;

  Statement(Database& database, const std::string& sql);
  /// Starts over, with these values for the placeholders.
  Statement& with(const std::vector<Cell>& values);
  /// Runs up to the next row, and returns whether there is one.
  bool step();

  int64_t integer(int column) const;
  double real(int column) const;
  std::string text(int column) const { return std::string(view(column)); }
  /// Valid until the next step.
  std::string_view view(int column) const;
  bool is_null(int column) const;

 private:
  Database& database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
};

}  // namespace autotune
