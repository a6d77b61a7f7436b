// Each card's trials are in out/trials/<card>.sqlite. With one file for each card, no file has writers on two
// machines, and a container finds its trials again whatever its host name is.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "base/files.hpp"

namespace autotune {

/// Creates the folder, which git is told to ignore.
fs::path trials_folder(const fs::path& out);

fs::path trial_file(const fs::path& out, const std::string& card);

/// The files of trials in an output folder, by card.
std::map<std::string, fs::path> trial_files(const fs::path& out);

/// Copies a file of trials and its write-ahead log, which holds the last trials of a killed run. Not atomic.
void copy_trial_file(const fs::path& from, const fs::path& to);

/// Called repeatedly while another process holds the card's lock. It may throw.
using CardWait = std::function<void(const std::string& card)>;

/// Held by whoever writes or copies a card's trials.
FileLock lock_card(const fs::path& out, const std::string& card, const CardWait& while_waiting);

}  // namespace autotune
