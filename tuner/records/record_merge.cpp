#include "records/record_merge.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "reader/reader.hpp"
#include "records/staleness.hpp"

namespace autotune {
namespace {

constexpr const char* set_aside_file = "trials/records-set-aside";

/// What a record ships, without its times.
std::string choices_in(const Record& record) {
  std::string text;
  for (const InstanceRecord& instance : record.instances) {
    text += to_text(instance.best) + ";";
    for (const Winner& winner : instance.winners) text += to_text(winner.parameters) + ";";
    for (const Row& row : instance.rows) text += to_text(row.parameters) + to_text(row.below) + ";";
  }
  return text;
}

/// Tells results apart, wherever they are kept.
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

/// Whether the record was made from the sources as they now lie beside `out`.
bool is_from_present_sources(const Record& record, const fs::path& out) try {
  const fs::path space = fs::weakly_canonical(fs::absolute(out) / record.space_file);
  return changes_since(record, read_space(space).definition, rehash_files(record, space)).empty();
} catch (const std::exception&) {
  return false;
}

struct OfferedRecord {
  Record record;
  fs::path folder;
  bool is_own = false;    ///< of the output folder itself
  bool is_known = false;  ///< the output folder has the same
  bool is_heard = true;   ///< false for one that has lost before, or that its folder only carries along
  std::string digest = digest_of(record);
};

[[noreturn]] void refuse_offers(const OfferedRecord& a, const OfferedRecord& b) {
  throw InputError(fmt::format(
      "{} and {} hold results for {} from different sources ({} differs), so nothing was merged; tune again "
      "from the same sources, or leave the older results out. Older records of other GPUs are only told "
      "apart "
      "in a checkout, where the space lies beside the output folder",
      a.folder.string(), b.folder.string(), a.record.space, source_difference(a.record, b.record)));
}

/// An offer whose sources are the ones that count. A folder may carry older records along, as a checkout
/// does, but only the sources at hand can say which those are.
const OfferedRecord& standard_among(const std::vector<OfferedRecord>& offers, const fs::path& out) {
  const auto is_alike = [](const OfferedRecord& a, const OfferedRecord& b) {
    return a.record.has_same_sources(b.record);
  };
  const auto present = std::ranges::find_if(
      offers, [&](const OfferedRecord& offer) { return is_from_present_sources(offer.record, out); });
  const OfferedRecord& standard = present != offers.end() ? *present : offers.back();
  for (const OfferedRecord& offer : offers) {
    if (is_alike(offer, standard)) continue;
    const auto is_current_beside = [&](const OfferedRecord& other) {
      return other.folder == offer.folder && is_alike(other, standard);
    };
    // An output folder's provisional record is a shard of a search that is still being gathered.
    const bool is_left_over = offer.is_own ? !offer.record.is_provisional || !standard.record.is_provisional
                                           : std::ranges::any_of(offers, is_current_beside);
    if (present == offers.end() || !is_left_over) refuse_offers(offer, standard);
  }
  return standard;
}

void set_aside_rivals(const std::vector<OfferedRecord>& rivals, const OfferedRecord& chosen,
                      RecordMerge& merge) {
  for (const OfferedRecord& rival : rivals) {
    if (rival.record.is_provisional || rival.digest == chosen.digest) continue;
    merge.set_aside.insert(rival.digest);
    if (rival.is_own || !rival.is_heard || choices_in(rival.record) == choices_in(chosen.record)) continue;
    merge.warnings.push_back(fmt::format(
        "{} on {}: {} and {} name different winners. Times from different cards cannot settle that, so the "
        "former's stand until the next run",
        chosen.record.space, chosen.record.gpu.name, chosen.folder.string(), rival.folder.string()));
  }
  merge.set_aside.erase(chosen.digest);
}

/// `offers` are of one space.
void merge_space(const std::vector<OfferedRecord>& offers, const fs::path& out, RecordMerge& merge) {
  if (std::ranges::all_of(offers,
                          [](const OfferedRecord& offer) { return offer.is_own || offer.is_known; })) {
    for (const OfferedRecord& offer : offers) {
      if (offer.is_own) merge.all.push_back(offer.record);
    }
    return;
  }
  const Record& standard = standard_among(offers, out).record;
  int revision = 1;
  for (const OfferedRecord& offer : offers)
    revision = std::max(revision, offer.record.next_revision(standard));
  const auto merit = [&](const OfferedRecord& offer) {
    const Record& record = offer.record;
    const bool is_news = !record.is_provisional && !offer.is_own && offer.is_heard;
    return std::tuple(record.has_same_sources(standard), !record.is_provisional, is_news,
                      offer.is_own && !record.is_provisional, choices_in(record), offer.digest, offer.is_own);
  };
  std::map<std::tuple<std::string, int64_t, int64_t>, std::vector<OfferedRecord>> by_model;
  for (const OfferedRecord& offer : offers) {
    const Device& gpu = offer.record.gpu;
    by_model[{gpu.name, gpu.sm_count, gpu.architecture()}].push_back(offer);
  }
  for (const auto& [model, rivals] : by_model) {
    const OfferedRecord& chosen = *std::ranges::max_element(rivals, {}, merit);
    set_aside_rivals(rivals, chosen, merge);
    Record& record = merge.all.emplace_back(chosen.record);
    if (chosen.is_own) continue;
    if (record.has_same_sources(standard)) record.revision = revision;
    merge.arrived.push_back(record);
  }
}

}  // namespace

Record moved_record(Record record, const fs::path& from, const fs::path& to) {
  const auto space_seen_from = [&](const fs::path& folder) {
    return fs::weakly_canonical(fs::absolute(folder) / record.space_file);
  };
  // A folder that was copied from another machine no longer lies where its paths start.
  if (fs::exists(space_seen_from(from)) && !fs::exists(space_seen_from(to)))
    record.space_file = fs::relative(space_seen_from(from), fs::absolute(to)).string();
  return record;
}

RecordMerge plan_record_merge(const fs::path& out, const std::vector<fs::path>& folders,
                              const IsCarriedAlong& is_carried_along) {
  RecordMerge merge;
  const std::string listed = read_file_if_any(out / set_aside_file);
  for (const std::string_view digest : lines_of(listed)) merge.set_aside.emplace(digest);

  std::map<std::string, std::vector<OfferedRecord>> by_space;
  std::set<std::string> own_digests;
  for (const Record& record : read_records(out))
    own_digests.insert(by_space[record.space].emplace_back(OfferedRecord{record, out, true}).digest);
  for (const fs::path& folder : folders) {
    for (const Record& record : read_records(folder)) {
      OfferedRecord offer{moved_record(record, folder, out), folder};
      offer.is_known = own_digests.contains(offer.digest);
      offer.is_heard =
          !offer.is_known && !merge.set_aside.contains(offer.digest) && !is_carried_along(folder, record);
      by_space[record.space].push_back(std::move(offer));
    }
  }
  for (const auto& [space, offers] : by_space) merge_space(offers, out, merge);
  return merge;
}

void apply_record_merge(const fs::path& out, const RecordMerge& merge) {
  for (const Record& record : merge.arrived) write_record(out, record);
  if (merge.set_aside.empty()) return;
  write_file(out / set_aside_file, fmt::format("{}\n", fmt::join(merge.set_aside, "\n")));
}

}  // namespace autotune
