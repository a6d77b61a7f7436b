#include "base/signals.hpp"

#include <unistd.h>

#include <atomic>

#include "base/error.hpp"

namespace autotune {
namespace {

std::atomic<int> held_signal = 0;
std::atomic<unsigned> signal_grace_seconds = 0;

void hold_signal(int signal) {
  if (held_signal.exchange(signal) == 0) alarm(signal_grace_seconds);
}

void release_signal(int alarm_signal) {
  const int signal = held_signal != 0 ? held_signal.load() : alarm_signal;
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

HeldSignals::HeldSignals(unsigned grace_seconds) {
  signal_grace_seconds = grace_seconds;
  take_over(SIGALRM, release_signal);
  take_over(SIGINT, hold_signal);
  take_over(SIGTERM, hold_signal);
  struct sigaction hangup{};
  sigaction(SIGHUP, nullptr, &hangup);
  if (hangup.sa_handler != SIG_IGN) take_over(SIGHUP, hold_signal);  // nohup must keep its meaning
}

HeldSignals::~HeldSignals() {
  alarm(0);
  for (const auto& [signal, action] : earlier_actions_) sigaction(signal, &action, nullptr);
}

void HeldSignals::take_over(int signal, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, &earlier_actions_[signal]);
}

void HeldSignals::throw_if_signalled() {
  if (held_signal == 0) return;
  alarm(0);
  throw Interrupted(held_signal);
}

}  // namespace autotune
