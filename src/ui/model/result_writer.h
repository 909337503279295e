#pragma once

#include "ui/model/dialogs.h"

namespace splinecast::ui {

// Works out and writes one file in the background. Ended early, it leaves none.
class ResultWriter {
 public:
  explicit ResultWriter(const action::SaveResult& job) : path(job.path) {
    const Progress progress([this](double share) {
      if (abandoned_) throw Error("cancelled", Error::Kind::cancelled);
      share_ = share;
    });
    warnings_ = std::async(std::launch::async, job.write, job.path, progress);
  }
  ResultWriter(const ResultWriter&) = delete;
  ResultWriter& operator=(const ResultWriter&) = delete;
  ~ResultWriter() { abandoned_ = true; }

  double share_done() const { return share_; }
  bool is_done() const { return warnings_.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }
  // Throws what the work threw.
  std::vector<std::string> take_warnings() { return warnings_.get(); }

  const std::string path;

 private:
  std::atomic<double> share_ = 0;
  std::atomic<bool> abandoned_ = false;
  std::future<std::vector<std::string>> warnings_;  // last, so that its end waits while the rest is alive
};

}  // namespace splinecast::ui
