#include "ui/model/loader.h"

#include <filesystem>

#include "base/error.h"
#include "base/text.h"
#include "document/scene_file.h"

namespace splinecast::ui {
namespace {

std::optional<Question> question_about(const LoadRequest& request, bool overlay, const Progress& progress) {
  Question question{.request = request, .about_overlay = overlay};
  Source& source = question.source();
  if (source.input.empty() || source.input.starts_with("example:")) return std::nullopt;
  if (std::error_code ignored; !std::filesystem::exists(source.input, ignored)) {
    const bool named_by_scene = source.input != request.named;
    return named_by_scene ? std::optional(question) : std::nullopt;
  }
  if (const std::optional<RawGuess> guess = guess_raw(source.input, source.options)) {
    // A damaged file of a known kind gets its reader's complaint, not a question.
    const bool looks_raw = !has_volume_name(source.input) || lowercase(source.input).find(".raw") != std::string::npos;
    if (guess->complete || !looks_raw) return std::nullopt;
    question.kind = Question::Kind::raw;
    question.bytes = guess->bytes;
    source.options = guess->options;
    return question;
  }
  if (source.options.series.empty()) question.series = list_series(source.input, source.options, progress);
  question.kind = Question::Kind::series;
  return question.series.size() > 1 ? std::optional(question) : std::nullopt;
}

Loaded load(const LoadRequest& request, const std::shared_ptr<VolumeReader>& reader, const Progress& progress) {
  for (const bool overlay : {false, true}) {
    if (request.purpose != Purpose::open && !(overlay && request.purpose == Purpose::overlay)) continue;
    if (auto question = question_about(request, overlay, progress.part(0, 0))) return {request, *question};
  }
  if (request.purpose == Purpose::overlay) reader->forget_overlay();  // the file may have changed since
  Volumes volumes;
  try {
    volumes = reader->read(request.volume, request.overlay, progress);
  } catch (const DataChanged& changed) {
    const bool overlay = request.volume.checksum.empty() || request.volume.input != changed.input;
    return {request, Question{Question::Kind::changed, request, overlay}};
  }
  // The copy for recovery will need these, and should not hold the window up.
  for (const OpenFrame* frame : {&volumes.main, &volumes.overlay}) {
    if (*frame && request.purpose != Purpose::follow) frame->checksum.wait();
  }
  if (request.purpose != Purpose::open) return {request, volumes};
  return {request, Document(reader, volumes, request.settings, request.aspect,
                            is_scene_file(request.named) ? request.named : "")};
}

template <typename Future>
bool has_ended(const Future& future) {
  return !future.valid() || future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace

void Loader::start(const LoadRequest& request, std::shared_ptr<VolumeReader> reader) {
  cancel();
  Job& job = jobs_.emplace_back();
  job.request = request;
  job.result = std::async(std::launch::async, [&job, reader = std::move(reader)] {
    return load(job.request, reader, Progress([&job](double share) {
                  if (job.abandoned) throw Error("cancelled", Error::Kind::cancelled);
                  job.share = share;
                }));
  });
}

void Loader::cancel() {
  if (!jobs_.empty()) jobs_.back().abandoned = true;
}

const LoadRequest* Loader::request() const {
  return jobs_.empty() || jobs_.back().abandoned ? nullptr : &jobs_.back().request;
}

double Loader::share_done() const { return request() ? jobs_.back().share.load() : 0; }

std::optional<Loaded> Loader::take() {
  jobs_.remove_if([](const Job& job) { return job.abandoned && has_ended(job.result); });
  if (!request() || !has_ended(jobs_.back().result)) return std::nullopt;
  jobs_.back().abandoned = true;
  return jobs_.back().result.get();
}

}  // namespace splinecast::ui
