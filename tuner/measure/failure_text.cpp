#include "measure/failure_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "space/resolve.hpp"

namespace autotune {
namespace {

const Location& reference_place(const Space& space) {
  return (space.reference ? space.reference->steps : space.steps).front().where;
}

}  // namespace

std::vector<std::string> run_words(const fs::path& space_file, const std::string& instance,
                                   const Settings& parameters, const Settings& size) {
  std::vector<std::string> words{"autotune", "run", space_file.string()};
  if (!instance.empty()) words.insert(words.end(), {"--instance", instance});
  for (const Settings* settings : {&parameters, &size}) {
    for (const auto& [name, value] : settings->entries)
      words.insert(words.end(), {"--set", name + "=" + to_text(value)});
  }
  return words;
}

std::string reproduction(const fs::path& space_file, const std::string& instance, const Settings& parameters,
                         const Settings& size) {
  return shell_line(run_words(space_file, instance, parameters, size));
}

std::string reference_title(const Space& space) {
  return space.reference ? "the reference" : "the default variant, which serves as the reference,";
}

std::string t1_advice(const Space& space) {
  if (!space.is_from_t1) return {};
  return fmt::format("\nA T1 file has no place for such keys: `{}` writes it as a space that you can edit.",
                     shell_line({"autotune", "import", space.file.string()}));
}

void require_launchable_helpers(const Space& space, const Workload& workload, const Size& size,
                                const Device& device) {
  const auto require_launchable = [&](const Launch& launch, const Location& where, const std::string& title) {
    for (const KernelCall& call : launch.calls) {
      if (const auto limit = exceeded_limit(call.geometry, device)) {
        throw InputError(where, fmt::format("{} cannot be launched{}: {}; change its `launch`", title,
                                            at_size(space.describe_size(size)), *limit));
      }
    }
  };
  if (workload.reference)
    require_launchable(*workload.reference, reference_place(space), reference_title(space));
  if (workload.checker)
    require_launchable(*workload.checker, space.checker.value().steps.front().where, "the checker");
}

void throw_setup_failure(const Space& space, const Size& size, const Outcome& outcome) {
  const std::string where = at_size(space.describe_size(size));
  if (outcome.out_of_memory) {
    throw MachineError(fmt::format("{}{}: {}; tune smaller sizes, or on a GPU with more memory",
                                   space.title(), where, outcome.cause));
  }
  std::string advice;
  if (outcome.status == Status::crash || outcome.status == Status::out_of_bounds) {
    advice = "; check the buffers' counts against what it touches, and the order of the arguments";
    if (std::ranges::any_of(space.arguments, [](const Argument& argument) {
          return argument.fill.kind == Fill::Kind::generated;
        })) {
      advice += ". A fill of `i` also crashes if it overflows, divides by zero or does not fit its type";
    }
  }
  if (!space.setup.empty()) advice += ". The set-up kernels ran before it, and may be to blame";
  throw InputError(reference_place(space),
                   fmt::format("{} is broken{} ({}): {}{}{}", reference_title(space), where,
                               name_of(outcome.status), outcome.cause, advice, t1_advice(space)));
}

}  // namespace autotune
