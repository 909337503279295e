#include "ui/model/notices.h"

#include <limits>

#include "base/text.h"

namespace splinecast::ui {

double Notice::expiry() const {
  if (!since) return 0;
  return level == Level::error ? std::numeric_limits<double>::infinity() : *since + (level == Level::info ? 4 : 15);
}

void Notices::add(Notice::Level level, std::string_view text) {
  constexpr size_t most_notices = 4;
  const std::string safe = printable(text);
  std::erase_if(shown, [&](const Notice& old) { return old.text == safe || old.level == Notice::Level::info; });
  if (shown.size() >= most_notices && shown.front().since) shown.erase(shown.begin());
  shown.push_back({level, safe});
}

void Notices::withdraw(std::string_view start_of_text) {
  std::erase_if(shown, [&](const Notice& notice) { return notice.text.starts_with(start_of_text); });
}

}  // namespace splinecast::ui
