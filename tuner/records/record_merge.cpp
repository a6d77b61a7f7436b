#include "records/record_merge.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/hash.hpp"

namespace autotune {
namespace {

/// The variants and boundaries that a record chose, without its times.
std::string choices_in(const Record& record) {
  std::string text;
  for (const InstanceRecord& instance : record.instances) {
    text += to_text(instance.best) + ";";
    for (const Winner& winner : instance.winners) text += to_text(winner.parameters) + ";";
    for (const Row& row : instance.rows) text += to_text(row.parameters) + to_text(row.below) + ";";
  }
  return text;
}

/// Identifies a result, whatever folder holds it and whatever its revision.
std::string digest_of(const Record& record) {
  std::vector<std::string> parts{record.definition,          record.gpu.name,
                                 choices_in(record),         record.is_provisional ? "provisional" : "",
                                 record.fingerprint.toolkit, record.fingerprint.driver};
  for (const auto& [name, hash] : record.fingerprint.files) parts.push_back(hash);
  for (const InstanceRecord& instance : record.instances) {
    parts.push_back(fmt::format("{} {} {} {}", instance.checks, instance.lacks_sanitizer,
                                instance.fills_scratch, to_text(instance.default_parameters)));
    for (const ShippedCode& code : instance.code) {
      parts.push_back(fmt::format("{};{};{};{}", to_text(code.alignments), to_text(code.limits.sizes),
                                  code.limits.buffer_bytes, code.oldest_architecture));
    }
    for (const Row& row : instance.rows) parts.push_back(fmt::format("{}", row.cost.terms));
    for (const Settings& failing : instance.failing) parts.push_back(to_text(failing));
    for (const Winner& winner : instance.winners)
      parts.push_back(fmt::format("{} {} {} {}", winner.time_us, winner.baseline_us, winner.error_us,
                                  winner.default_time_us));
  }
  return hash_of_all(parts);
}

/// What differs in the sources of two records. Empty if nothing does.
std::string source_difference(const Record& a, const Record& b) {
  if (a.definition != b.definition) return "the space";
  const std::vector<std::string> files = edited_files(a.fingerprint.files, b.fingerprint.files);
  return files.empty() ? "" : files.front();
}

struct MergeCandidate : MergeInput {
  std::string digest = digest_of(record);
  bool is_known = false;       ///< the destination already has this result
  bool is_new_result = false;  ///< its folder measured it, and the destination has never seen it

  bool is_in_destination() const { return origin == Origin::destination; }
};

using MergeCandidates = std::vector<MergeCandidate>;

InputError different_sources_error(const MergeCandidate& a, const MergeCandidate& b) {
  return InputError(fmt::format(
      "{} and {} hold results for {} from different sources ({} differs), so nothing was merged; tune again "
      "from the same sources, or leave the older results out. If the older ones are only other GPUs' stale "
      "records, merge in a checkout, where the space can be found from the output folder",
      a.folder.string(), b.folder.string(), a.record.space, source_difference(a.record, b.record)));
}

/// Returns a record with the sources that the merged records are meant to have. Records from other sources
/// are tolerated only as stale leftovers, and only the checkout can tell which ones are the stale ones.
const Record& choose_reference(const MergeCandidates& candidates, const RecordTest& is_current) {
  const auto current = std::ranges::find_if(candidates, std::cref(is_current), &MergeCandidate::record);
  const MergeCandidate& reference = current != candidates.end() ? *current : candidates.back();
  for (const MergeCandidate& candidate : candidates) {
    if (candidate.record.has_same_sources(reference.record)) continue;
    const auto is_current_in_same_folder = [&](const MergeCandidate& other) {
      return other.folder == candidate.folder && other.record.has_same_sources(reference.record);
    };
    // Two provisional records are shards of one search, which must all have the same sources.
    const bool is_leftover = candidate.is_in_destination()
                                 ? !candidate.record.is_provisional || !reference.record.is_provisional
                                 : std::ranges::any_of(candidates, is_current_in_same_folder);
    if (current == candidates.end() || !is_leftover) throw different_sources_error(candidate, reference);
  }
  return reference.record;
}

/// Of the candidates for one model of GPU, the one with the highest rank is kept.
auto merge_rank(const MergeCandidate& candidate, const Record& reference) {
  const bool is_finished = !candidate.record.is_provisional;
  return std::tuple(candidate.record.has_same_sources(reference), is_finished,
                    is_finished && candidate.is_new_result, is_finished && candidate.is_in_destination(),
                    // The rest only makes the choice independent of the folders' order.
                    choices_in(candidate.record), candidate.digest, candidate.is_in_destination());
}

void reject_others(const MergeCandidates& candidates, const MergeCandidate& chosen, RecordMerge& merge) {
  for (const MergeCandidate& other : candidates) {
    if (other.record.is_provisional || other.digest == chosen.digest) continue;
    merge.rejected.insert(other.digest);
    if (!other.is_new_result || choices_in(other.record) == choices_in(chosen.record)) continue;
    merge.warnings.push_back(fmt::format(
        "{0} on {1}: {2} and {3} name different winners. Times from different cards cannot be compared, so "
        "those of {2} are kept until the next run",
        chosen.record.space, chosen.record.gpu.name, chosen.folder.string(), other.folder.string()));
  }
  merge.rejected.erase(chosen.digest);
}

void merge_space(const MergeCandidates& candidates, const RecordTest& is_current, RecordMerge& merge) {
  if (std::ranges::all_of(candidates, &MergeCandidate::is_known)) {
    for (const MergeCandidate& candidate : candidates) {
      if (candidate.is_in_destination()) merge.all.push_back(candidate.record);
    }
    return;
  }
  const Record& reference = choose_reference(candidates, is_current);
  int revision = 1;
  std::map<std::tuple<std::string, int64_t, int64_t>, MergeCandidates> by_model;
  for (const MergeCandidate& candidate : candidates) {
    revision = std::max(revision, candidate.record.next_revision(reference));
    const Device& gpu = candidate.record.gpu;
    by_model[{gpu.name, gpu.sm_count, gpu.architecture()}].push_back(candidate);
  }
  for (const auto& [model, of_model] : by_model) {
    const MergeCandidate& chosen = *std::ranges::max_element(
        of_model, {}, [&](const MergeCandidate& candidate) { return merge_rank(candidate, reference); });
    reject_others(of_model, chosen, merge);
    Record& record = merge.all.emplace_back(chosen.record);
    if (chosen.is_in_destination()) continue;
    if (record.has_same_sources(reference)) record.revision = revision;
    merge.arrived.push_back(record);
  }
}

}  // namespace

RecordMerge merge_records(const std::vector<MergeInput>& inputs, std::set<std::string> rejected,
                          const RecordTest& is_current) {
  std::map<std::string, MergeCandidates> by_space;
  std::set<std::string> known;
  for (const MergeInput& input : inputs) {
    const MergeCandidate& candidate = by_space[input.record.space].emplace_back(MergeCandidate{input});
    if (candidate.is_in_destination()) known.insert(candidate.digest);
  }
  RecordMerge merge{.rejected = std::move(rejected)};
  for (auto& [space, candidates] : by_space) {
    for (MergeCandidate& candidate : candidates) {
      candidate.is_known = known.contains(candidate.digest);
      candidate.is_new_result = candidate.origin == MergeInput::Origin::measured && !candidate.is_known &&
                                !merge.rejected.contains(candidate.digest);
    }
    merge_space(candidates, is_current, merge);
  }
  return merge;
}

}  // namespace autotune
