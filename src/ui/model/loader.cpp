#include "ui/model/loader.h"

#include <filesystem>

#include "base/error.h"
#include "base/text.h"
#include "document/load.h"
#include "io/volumes/open_volume.h"

namespace splinecast::ui {
namespace {

std::optional<Question> question_about(const LoadRequest& request, bool overlay, const Progress& progress) {
  Question question{.request = request, .about_overlay = overlay};
  Source& source = question.source();
  if (request.purpose == LoadRequest::Purpose::follow || source.input.starts_with("example:")) return std::nullopt;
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

std::variant<Layer, Question> read_layer(const LoadRequest& request, bool overlay, const std::vector<Layer>& known,
                                         const Progress& progress) {
  const Source& source = overlay ? request.overlay : request.volume;
  if (source.input.empty()) return Layer{source};
  for (const Layer& layer : known) {
    if (layer && layer.source == source) return layer;
  }
  if (auto question = question_about(request, overlay, progress.part(0, 0))) return *question;
  auto volume = std::make_shared<const Volume>(read_volume(source.input, source.options, progress));
  return Layer{source, volume, std::make_shared<const Survey>(*volume)};
}

std::variant<Loaded, Question> load(const LoadRequest& request, const std::vector<Layer>& known,
                                    const Progress& progress) {
  const double split = request.purpose == LoadRequest::Purpose::overlay ? 0 : request.overlay.input.empty() ? 1 : 0.5;
  Loaded loaded{request};
  for (const bool overlay : {false, true}) {
    auto read = read_layer(request, overlay, known, overlay ? progress.part(split, 1) : progress.part(0, split));
    if (auto* question = std::get_if<Question>(&read)) return *question;
    (overlay ? loaded.overlay : loaded.volume) = std::get<Layer>(read);
  }
  if (request.purpose == LoadRequest::Purpose::open) {
    loaded.scene = make_scene(request.settings, *loaded.volume.survey, loaded.overlay.survey.get(), request.aspect);
    loaded.scene.source = request.volume;
    loaded.scene.overlay.source = request.overlay;
  }
  return loaded;
}

template <typename Future>
bool has_ended(const Future& future) {
  return !future.valid() || future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace

void Loader::start(const LoadRequest& request, std::vector<Layer> known) {
  cancel();
  Job& job = jobs_.emplace_back();
  job.request = request;
  job.result = std::async(std::launch::async, [&job, known = std::move(known)] {
    return load(job.request, known, Progress([&job](double share) {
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

std::optional<std::variant<Loaded, Question>> Loader::take() {
  jobs_.remove_if([](const Job& job) { return job.abandoned && has_ended(job.result); });
  if (!request() || !has_ended(jobs_.back().result)) return std::nullopt;
  jobs_.back().abandoned = true;
  return jobs_.back().result.get();
}

}  // namespace splinecast::ui
