#include "ui/model/loader.h"

#include <filesystem>

#include "base/error.h"
#include "base/text.h"
#include "document/edits.h"
#include "document/scene_file.h"
#include "platform/locations.h"

namespace splinecast::ui {
namespace {

std::optional<Question> question_about(const LoadRequest& request, size_t about, const Progress& progress) {
  Question question{.request = request, .about = about, .source = request.sources[about]};
  Source& source = question.source;
  if (source.input.empty() || source.input.starts_with("example:") || is_url(source.input)) return std::nullopt;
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

Loaded read_request(const LoadRequest& request, const std::shared_ptr<VolumeReader>& reader, const Progress& progress) {
  if (request.purpose == Purpose::follow || request.purpose == Purpose::change_source)
    return {request, reader->read(request.sources, progress)};
  Settings settings = request.settings;
  for (size_t i = 0; request.purpose == Purpose::open && i < request.sources.size(); ++i) {
    if (source_of(settings.layers[i]) != request.sources[i]) set_source(settings.layers[i], request.sources[i]);
  }
  const OpenLayers layers = request.purpose == Purpose::open
                                ? open_layers(*reader, settings, progress)
                                : open_added_file(*reader, request.setup, request.sources[0], progress);
  // The copy for recovery will need these, and should not hold the window up.
  for (const OpenFrame& frame : layers.volumes) frame.checksum.wait();
  if (request.purpose == Purpose::add) return {request, layers};
  return {request, Document(reader, layers, request.aspect, is_scene_file(request.named) ? request.named : ""),
          layers.warnings};
}

Loaded load(const LoadRequest& request, const std::shared_ptr<VolumeReader>& reader, const Progress& progress) {
  if (!request.unconfirmed_urls.empty()) return {request, Question{Question::Kind::urls, request}};
  const std::vector<Source>& sources = request.sources;
  const bool new_files = request.purpose == Purpose::open || request.purpose == Purpose::add;
  for (size_t i = 0; new_files && i < sources.size(); ++i) {
    if (i > 0 && whole_file(sources[i]) == whole_file(sources[i - 1])) continue;
    if (auto question = question_about(request, i, progress.part(0, 0))) return {request, *question};
  }
  try {
    return read_request(request, reader, progress);
  } catch (const DataChanged& changed) {
    for (size_t i = 0; i < sources.size(); ++i) {
      if (sources[i].input == changed.input && !sources[i].checksum.empty())
        return {request, Question{Question::Kind::changed, request, i, sources[i]}};
    }
    throw;
  }
}

template <typename Future>
bool has_ended(const Future& future) {
  return !future.valid() || future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace

LoadRequest Question::answered() const {
  LoadRequest next = request;
  if (kind == Kind::urls) next.unconfirmed_urls.clear();
  for (Source& each : next.sources) {
    if (whole_file(each) != whole_file(request.sources[about])) continue;
    if (kind == Kind::missing) each.input = source.input;
    if (kind == Kind::changed) each.checksum.clear();
    if (kind == Kind::series) each.options.series = source.options.series;
    if (kind == Kind::raw) each.options = source.options;
  }
  return next;
}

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
