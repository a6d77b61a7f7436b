#include "cli/console.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <utility>

namespace autotune {
namespace {

std::string duration_text(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", std::ceil(std::max(seconds, 0.0)));
  return seconds < 6000 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.1f} h", seconds / 3600);
}

std::string progress_line(const Progress& progress, bool with_bar) {
  std::string line = fmt::format("{}: {}", progress.title, progress.phase);
  if (progress.total > 0 && with_bar) {
    constexpr int width = 16;
    const auto filled = static_cast<size_t>(std::clamp(progress.done / progress.total, 0.0, 1.0) * width);
    line += fmt::format(" [{:<{}}]", std::string(filled, '#'), width);
  }
  if (progress.total > 0) line += fmt::format(" {:.0f}/{:.0f}", progress.done, progress.total);
  if (progress.seconds_left) line += fmt::format(", {} left", duration_text(*progress.seconds_left));
  if (!progress.best.empty()) line += ", best " + progress.best;
  return line;
}

size_t terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

void print_error(const std::string& message) { std::cerr << "autotune: " + message + "\n"; }

void print_warning(const std::string& message) { print_error("warning: " + message); }

ProgressDisplay::ProgressDisplay(bool quiet)
    : quiet_(quiet), is_terminal_(isatty(STDERR_FILENO) == 1), seconds_between_(is_terminal_ ? 0.1 : 2) {}

void ProgressDisplay::show(const Progress& progress) {
  if (quiet_ || since_shown_.seconds() < seconds_between_) return;
  since_shown_.restart();
  if (is_terminal_) {
    std::cerr << "\r" + progress_line(progress, true).substr(0, terminal_columns() - 1) + "\x1b[K";
    is_drawn_ = true;
  } else {
    std::cerr << progress_line(progress, false) + "\n";
    seconds_between_ = std::min(60.0, 1.5 * seconds_between_);
  }
}

void ProgressDisplay::clear() {
  if (std::exchange(is_drawn_, false)) std::cerr << "\r\x1b[K";
}

Observer ProgressDisplay::observer() {
  return {[this](const Progress& progress) { show(progress); },
          [this](const std::string& message) {
            clear();
            print_warning(message);
          }};
}

}  // namespace autotune
