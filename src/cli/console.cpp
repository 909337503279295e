#include "cli/console.h"

#include <algorithm>
#include <cstdio>
#include <nlohmann/json.hpp>

#include "base/words.h"
#include "platform/terminal.h"

namespace splinecast::cli {
namespace {

int bars_alive = 0;
bool bar_showing = false;

void put_text(std::FILE* stream, std::string_view text) { std::fwrite(text.data(), 1, text.size(), stream); }

void wipe_bar() {
  if (std::exchange(bar_showing, false)) put_text(stderr, "\r\x1b[K");
}

template <typename Json>
void print_document(const Json& document) {
  wipe_bar();
  put_text(stdout, document.dump(2, ' ', true, Json::error_handler_t::replace) + "\n");
}

}  // namespace

void print_json(const nlohmann::json& document) { print_document(document); }
void print_json(const nlohmann::ordered_json& document) { print_document(document); }

void print_line(std::string_view text) {
  wipe_bar();
  put_text(stdout, terminal_safe(text) + "\n");
}

void note(std::string_view text) {
  wipe_bar();
  put_text(stderr, terminal_safe(text) + "\n");
}

void warn(std::string_view text) { note(fmt::format("splinecast: warning: {}", text)); }

ProgressBar::ProgressBar(std::string label)
    : label_(std::move(label)), next_draw_ms_(stderr_is_terminal() ? 400 : INFINITY) {
  if (bars_alive++ == 0) catch_stop_signals(true);
}

ProgressBar::~ProgressBar() {
  wipe_bar();
  if (--bars_alive == 0) catch_stop_signals(false);
}

Progress ProgressBar::progress() {
  return Progress([this](double share) { update(share); });
}

void ProgressBar::update(double share) {
  if (caught_signal() != 0) throw Error("interrupted", Error::Kind::cancelled);
  const double ms = clock_.ms();
  if (ms < next_draw_ms_) return;
  next_draw_ms_ = ms + 100;

  std::string state = fmt::format("{:.0f} s", ms / 1000);
  if (share >= 0) {
    constexpr int width = 24;
    share = std::min(share, 1.0);
    state = fmt::format("[{:<{}}] {:3.0f}%", std::string(static_cast<size_t>(share * width), '='), width, share * 100);
    if (share > 0.02 && ms > 2000) state += fmt::format("  {:.0f} s left", ms / 1000 * (1 - share) / share);
  }
  put_text(stderr, fmt::format("\r{} {}\x1b[K", terminal_safe(label_.substr(0, 32)), state));
  bar_showing = true;
}

}  // namespace splinecast::cli
