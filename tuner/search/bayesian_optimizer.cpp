#include "search/bayesian_optimizer.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace autotune {
namespace {

constexpr size_t answers_to_start = 4;
constexpr size_t growth_divisor = 8;  ///< the model is rebuilt when the answers have grown by this part
constexpr size_t most_growth = 384;
constexpr size_t candidates_drawn = 768;
constexpr size_t evidence_kept = 224;
constexpr size_t evidence_added = 48;  ///< between rebuilds
constexpr size_t evidence_fitted = 96;
constexpr size_t most_candidates = 3072;

double expected_improvement(double lead, double variance) {
  const double deviation = std::sqrt(std::max(variance, 1e-6));
  const double z = lead / deviation;
  const double density = std::exp(-z * z / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
  return deviation * (density + z * std::erfc(-z / std::numbers::sqrt2) / 2);
}

std::vector<float> joined(std::vector<float> first, const std::vector<float>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace

SearchHistory::SearchHistory(const Domain& searched, uint64_t seed)
    : domain(searched),
      random(seed),
      features(domain.space(), domain.draw(1024, random)),
      resources(domain, features) {}

BayesianOptimizer::BayesianOptimizer(SearchHistory& history, size_t goal, size_t size,
                                     const PriorTimes& prior_times)
    : history_(history),
      goal_(goal),
      launches_(history.domain, size),
      covariance_(joined(history.features.relevance(), launches_.relevance())) {
  if (!prior_times.empty()) prior_model_.emplace(prior_times, history.features, history.random);
}

std::optional<double> BayesianOptimizer::time_of(size_t attempt) const {
  const auto& times = history_.attempts[attempt].times;
  return times.empty() ? std::nullopt : times[goal_];
}

std::optional<Config> BayesianOptimizer::propose(Among among) {
  answers_ = std::ranges::count_if(history_.attempts, [&](const SearchHistory::Attempt& attempt) {
    return !attempt.times.empty() && attempt.times[goal_];
  });
  const size_t turn = among == Among::all ? ++proposals_ : 0;
  if (answers_ < answers_to_start) {
    if (among == Among::compiled) return std::nullopt;
    const std::optional<Config> favourite = turn % answers_to_start == 1 ? next_by_prior() : std::nullopt;
    return favourite ? favourite : opening();
  }

  trust_ = 0;
  learn_new_results();
  // Prior times can rank most variants well and still miss the best. So they guide only some proposals, and
  // ever fewer until one of those finds a new fastest variant.
  if (guided_.erase(history_.attempts[leader_].config) > 0) guidance_gap_ = 0;
  const bool is_guided = prior_model_ && turn > last_guided_ + 2 * guidance_gap_;
  if (is_guided) {
    last_guided_ = turn;
    ++guidance_gap_;
  }
  // The optimum is often an isolated spike among good variants, which a smooth model never expects to beat
  // the best so far. So every other proposal only tries to improve on the slowest of the best tenth.
  aims_at_best_ = turn % 2 == 0;
  set_score_to_beat(posterior_->set_targets(weigh_evidence(is_guided)));
  constexpr float fair_trust = 0.3F;
  const bool takes_its_word = trust_ > fair_trust && guidance_gap_ % 2 == 1;
  std::optional<Config> config = takes_its_word ? next_by_prior() : std::nullopt;
  const bool looks_around = among == Among::all && turn % 3 == 0 && answers_ >= 3 * answers_to_start;
  const std::optional<Config> climbed = climb(among);  // on every turn, since it also renews the pool
  if (!config && looks_around) config = beside_leader();
  if (!config) config = climbed;
  if (config && trust_ > 0) guided_.insert(*config);
  return config;
}

std::vector<Config> BayesianOptimizer::runners_up(size_t most) const {
  if (most == 0) return {};
  std::vector<const Candidate*> untried;
  for (const Candidate& candidate : pool_) {
    if (!candidate.is_tried) untried.push_back(&candidate);
  }
  most = std::min(most, untried.size());
  std::ranges::partial_sort(untried, untried.begin() + static_cast<ptrdiff_t>(most), std::greater(),
                            &Candidate::expected_improvement);
  std::vector<Config> configs;
  while (most > 0) configs.push_back(untried[--most]->config);
  return configs;
}

// Climbs from the best candidate to its neighbours, so that the pool of candidates need not hold the whole
// space.
std::optional<Config> BayesianOptimizer::climb(Among among) {
  rate_candidates(0);
  constexpr int most_steps = 3;
  Candidate* best = best_candidate(among);
  for (int step = 0; step < most_steps && best != nullptr && !best->is_explored; ++step) {
    const size_t appraised = pool_.size();
    explore(Config(best->config));
    rate_candidates(appraised);
    best = best_candidate(among);
  }
  constexpr double fair_chance = 0.01;
  if (best == nullptr ||
      best->expected_improvement < fair_chance * best_candidate(Among::all)->expected_improvement)
    return std::nullopt;
  return best->config;
}

// One changed value can matter more than a smooth model predicts, so the fastest variant's neighbours are
// rated optimistically.
std::optional<Config> BayesianOptimizer::beside_leader() const {
  constexpr float deviations = 3;
  const Config& leader = history_.attempts[leader_].config;
  std::optional<Config> chosen;
  float highest_hope = score_to_beat_;
  for (Eigen::Index i = 0; i < std::ssize(pool_); ++i) {
    const Candidate& candidate = pool_[i];
    const int changes = std::inner_product(leader.begin(), leader.end(), candidate.config.begin(), 0,
                                           std::plus(), std::not_equal_to());
    if (changes != 1 || candidate.is_tried) continue;
    const float hope = posterior_->mean(i) + expectation(candidate.prior_mean) +
                       deviations * std::sqrt(std::max(0.0F, posterior_->variance(i)));
    if (hope <= highest_hope) continue;
    highest_hope = hope;
    chosen = candidate.config;
  }
  return chosen;
}

// Among a few random candidates, the one with the fewest large values that are no power of two.
std::optional<Config> BayesianOptimizer::opening() {
  constexpr size_t few = 16;
  std::vector<Config> drawn = history_.domain.draw(few, history_.random);
  std::erase_if(drawn,
                [&](const Config& c) { return history_.places.contains(c) || !launches_.can_launch(c); });
  if (drawn.empty()) return std::nullopt;
  return std::ranges::min(drawn, {},
                          [&](const Config& config) { return history_.features.irregularity(config); });
}

std::optional<Config> BayesianOptimizer::next_by_prior() const {
  if (!prior_model_) return std::nullopt;
  for (const Config& config : prior_model_->best_by_prior()) {
    if (!history_.places.contains(config) && history_.domain.contains(config) && launches_.can_launch(config))
      return config;
  }
  return std::nullopt;
}

bool BayesianOptimizer::is_stale() const {
  if (!posterior_ || pool_.size() > most_candidates ||
      answers_ > answers_at_rebuild_ + std::min(answers_at_rebuild_ / growth_divisor, most_growth))
    return true;
  const double leading_time = time_of(leader_).value_or(HUGE_VAL);
  size_t observations = 0;
  for (size_t i = 0; i < history_.attempts.size(); ++i) {
    if (!history_.attempts[i].is_runner_up) {
      observations += i >= attempts_seen_ ? 1 : 0;
    } else if (time_of(i).value_or(HUGE_VAL) < leading_time &&
               launches_.can_launch(history_.attempts[i].config)) {
      return true;
    }
  }
  return evidence_.size() + observations > most_evidence_;
}

void BayesianOptimizer::learn_new_results() {
  if (is_stale()) rebuild();
  for (; attempts_seen_ < history_.attempts.size(); ++attempts_seen_) {
    const SearchHistory::Attempt& attempt = history_.attempts[attempts_seen_];
    if (!attempt.is_runner_up) offer({attempt.config});
    const auto place = pool_places_.find(attempt.config);
    if (place == pool_places_.end()) continue;
    pool_[place->second].is_tried = true;
    if (attempt.is_runner_up) continue;
    posterior_->add_evidence(static_cast<Eigen::Index>(place->second));
    evidence_.push_back({attempts_seen_, pool_[place->second].prior_mean});
  }
  for (const Evidence& evidence : evidence_) {
    if (time_of(evidence.attempt).value_or(HUGE_VAL) >= time_of(leader_).value_or(HUGE_VAL)) continue;
    leader_ = evidence.attempt;
    explore(history_.attempts[leader_].config);
  }
}

// The model learns from the fastest measured variants, a random choice of the others, and last those that
// await their result.
std::vector<size_t> BayesianOptimizer::choose_evidence() {
  std::vector<size_t> chosen;
  std::vector<size_t> outstanding;
  for (size_t i = 0; i < history_.attempts.size(); ++i) {
    if (time_of(i)) chosen.push_back(i);
    if (history_.attempts[i].times.empty()) outstanding.push_back(i);
  }
  std::ranges::stable_sort(chosen, {}, [&](size_t i) { return *time_of(i); });
  if (chosen.size() > evidence_kept) {
    std::shuffle(chosen.begin() + evidence_kept / 3, chosen.end(), history_.random);
    chosen.resize(evidence_kept);
  }
  chosen.insert(chosen.end(), outstanding.end() - std::min<ptrdiff_t>(std::ssize(outstanding), evidence_kept),
                outstanding.end());
  std::erase_if(chosen, [&](size_t i) { return !launches_.can_launch(history_.attempts[i].config); });
  return chosen;
}

void BayesianOptimizer::rebuild() {
  const std::vector<size_t> chosen = choose_evidence();
  std::vector<Config> configs;
  configs.reserve(chosen.size());
  for (const size_t attempt : chosen) configs.push_back(history_.attempts[attempt].config);
  std::vector<PriorMean> prior_means;
  const Matrix points = describe(configs, prior_means);
  evidence_.clear();
  for (size_t i = 0; i < chosen.size(); ++i) evidence_.push_back({chosen[i], prior_means[i]});
  attempts_seen_ = history_.attempts.size();
  answers_at_rebuild_ = answers_;
  if (answers_ > answers_at_fit_ + answers_at_fit_ / growth_divisor) refit(points);
  most_evidence_ = evidence_.size() + evidence_added;
  posterior_.emplace(covariance_, points, most_evidence_);

  // The new pool has the best of the old candidates, random ones, and the neighbours of the fastest variants.
  std::vector<Config> offered = history_.domain.draw(candidates_drawn, history_.random);
  const auto survivors = pool_.begin() + std::min<ptrdiff_t>(std::ssize(pool_), candidates_drawn / 3);
  std::ranges::nth_element(pool_, survivors, std::greater(), &Candidate::expected_improvement);
  std::for_each(pool_.begin(), survivors, [&](Candidate& old) { offered.push_back(std::move(old.config)); });
  std::erase_if(offered, [&](const Config& config) { return history_.places.contains(config); });
  pool_.clear();
  pool_places_.clear();
  offer(std::move(offered));
  constexpr size_t leaders = 4;
  for (size_t i = 0; i < std::min(leaders, configs.size()); ++i) explore(configs[i]);
  if (!chosen.empty()) leader_ = chosen.front();
}

void BayesianOptimizer::refit(const Matrix& points) {
  answers_at_fit_ = answers_;
  const std::vector<std::optional<float>> targets = weigh_evidence(false);
  const auto answered =
      static_cast<size_t>(std::ranges::find(targets, std::optional<float>()) - targets.begin());
  if (answered == 0) return;
  Vector values(std::min(answered, evidence_fitted));
  Matrix fitted(points.rows(), values.size());
  for (Eigen::Index i = 0; i < values.size(); ++i) {
    const Eigen::Index from = i * static_cast<Eigen::Index>(answered) / values.size();
    values[i] = *targets[from];
    fitted.col(i) = points.col(from);
  }
  covariance_.fit(fitted, values);
}

Matrix BayesianOptimizer::describe(const std::vector<Config>& configs, std::vector<PriorMean>& prior_means) {
  Matrix points = history_.features.of(configs);
  const Vector prior_scores = prior_model_ ? prior_model_->of(configs, points) : Vector::Zero(points.cols());
  for (Eigen::Index i = 0; i < points.cols(); ++i)
    prior_means.push_back({history_.features.irregularity(configs[i]), prior_scores[i]});
  const Matrix launches = launches_.of(configs, history_.resources.of(configs, points));
  points.conservativeResize(points.rows() + launches.rows(), Eigen::NoChange);
  points.bottomRows(launches.rows()) = launches;
  return points;
}

void BayesianOptimizer::offer(std::vector<Config> configs) {
  std::vector<Config> admitted;
  for (Config& config : configs) {
    if (pool_places_.contains(config) || !launches_.can_launch(config)) continue;
    pool_places_.emplace(config, pool_places_.size());
    admitted.push_back(std::move(config));
  }
  if (admitted.empty()) return;
  std::vector<PriorMean> prior_means;
  posterior_->add_candidates(describe(admitted, prior_means));
  for (size_t i = 0; i < admitted.size(); ++i) pool_.push_back({std::move(admitted[i]), prior_means[i]});
}

void BayesianOptimizer::explore(const Config& config) {
  if (const auto place = pool_places_.find(config); place != pool_places_.end())
    pool_[place->second].is_explored = true;
  std::vector<Config> neighbours = history_.domain.neighbours(config, history_.random);
  std::erase_if(neighbours, [&](const Config& neighbour) { return history_.places.contains(neighbour); });
  offer(std::move(neighbours));
}

// The Gaussian process is fitted to the scores less their prior means. The prior model gets as much weight as
// it has predicted the scores so far.
std::vector<std::optional<float>> BayesianOptimizer::weigh_evidence(bool is_guided) {
  std::vector<size_t> answered;
  std::vector<double> times;
  for (size_t i = 0; i < evidence_.size(); ++i) {
    if (const std::optional<double> time = time_of(evidence_[i].attempt)) {
      answered.push_back(i);
      times.push_back(*time);
    }
  }
  const std::vector<float> scores = scores_of(times);
  if (is_guided && !scores.empty()) {
    Vector said(scores.size());
    for (Eigen::Index i = 0; i < said.size(); ++i) said[i] = evidence_[answered[i]].prior_mean.prior_score;
    said.array() -= said.mean();
    // The slope of a regression, less its standard error, and shrunk while there are few answers.
    constexpr float doubt = 2;
    const float agreement = said.dot(Eigen::Map<const Vector>(scores.data(), said.size()));
    trust_ = std::clamp((agreement - said.norm()) / (said.squaredNorm() + doubt), 0.0F, 1.0F);
  }
  std::vector<std::optional<float>> targets(evidence_.size());
  for (size_t i = 0; i < answered.size(); ++i)
    targets[answered[i]] = scores[i] - expectation(evidence_[answered[i]].prior_mean);
  return targets;
}

float BayesianOptimizer::expectation(const PriorMean& prior_mean) const {
  constexpr float cost_of_irregularity = 0.3F;
  return trust_ * prior_mean.prior_score - cost_of_irregularity * prior_mean.irregularity;
}

void BayesianOptimizer::set_score_to_beat(const Vector& believed) {
  std::vector<float> scores(believed.begin(), believed.end());
  for (size_t i = 0; i < scores.size(); ++i) scores[i] += expectation(evidence_[i].prior_mean);
  std::ranges::sort(scores, std::greater());
  score_to_beat_ = scores.empty() ? 0 : scores[aims_at_best_ ? 0 : scores.size() / 10];
}

void BayesianOptimizer::rate_candidates(size_t from) {
  for (auto i = static_cast<Eigen::Index>(from); i < std::ssize(pool_); ++i) {
    Candidate& candidate = pool_[i];
    const float lead = posterior_->mean(i) + expectation(candidate.prior_mean) - score_to_beat_;
    // A candidate that is sure to be in the best tenth would teach the model nothing, since it is nearly a
    // variant that has been measured.
    const float credited = aims_at_best_ ? lead : -std::abs(lead);
    candidate.expected_improvement =
        candidate.is_tried ? 0 : expected_improvement(credited, posterior_->variance(i));
  }
}

BayesianOptimizer::Candidate* BayesianOptimizer::best_candidate(Among among) {
  Candidate* best = nullptr;
  for (Candidate& candidate : pool_) {
    if (candidate.is_tried ||
        (best != nullptr && candidate.expected_improvement <= best->expected_improvement))
      continue;
    if (among == Among::all || history_.resources.is_compiled(candidate.config)) best = &candidate;
  }
  return best;
}

}  // namespace autotune
