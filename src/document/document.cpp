#include "document/document.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "document/edits.h"
#include "document/scene_file.h"
#include "document/text_file.h"
#include "platform/atomic_file.h"
#include "platform/system.h"
#include "scene/transfer.h"

namespace splinecast {
namespace {

// Python's `view` writes an array into a folder that it will delete, and names that folder in SPLINECAST_SCRATCH. Such
// a file is named after its contents, and is copied beside the scene.
void rescue_scratch_file(Source& source, const std::filesystem::path& scene_file) {
  const std::string scratch = environment_variable("SPLINECAST_SCRATCH");
  const std::filesystem::path file = source.input;
  if (std::error_code ignored; scratch.empty() || !equivalent(file.parent_path(), scratch, ignored)) return;
  source.input = (scene_file.parent_path() / file.filename()).string();
  if (std::filesystem::exists(source.input)) return;
  AtomicFile copy(source.input);
  copy_file(file, copy.draft_path(), std::filesystem::copy_options::overwrite_existing);
  copy.commit();
}

Choices without_looking_around(Choices choices) {
  Scene& scene = choices.scene;
  scene = seen_as(scene, {});
  scene.layout = {};
  scene.probe.reset();
  scene.particles.steps = 0;
  for (size_t i = 0; i < scene.layers.size(); ++i) {
    Layer& layer = scene.layers[i];
    const Layer fitted = std::exchange(choices.presets[i].fitted, {});
    layer.source = whole_file(layer.source);
    // These follow the channel.
    if (layer.transfer == fitted.transfer) layer.transfer = {};
    if (layer.range == fitted.range) layer.range.reset();
    if (layer.window == fitted.window) layer.window.reset();
  }
  choices.device = {};
  return choices;
}

}  // namespace

Document::Document(std::shared_ptr<VolumeReader> reader, const OpenLayers& layers, double aspect,
                   const std::string& scene_file)
    : reader_(std::move(reader)), path_(scene_file) {
  const LoadedScene loaded = scene_over(layers, aspect);
  scene = loaded.scene;
  device = loaded.device;
  movie = loaded.movie;
  set_volumes(layers.volumes);
  presets.clear();
  for (const SettingMap& layer : layers.settings.layers) {
    presets.push_back({std::string(preset_names()[find_name(preset_names(), text_of(layer, "transfer")).value_or(0)])});
    for (const auto& [key, text] : layer) {
      if (names_a_file(key, text)) inputs_.insert(text);
    }
  }
  if (scene.lighting.sky && scene.lighting.sky->map) inputs_.insert(scene.lighting.sky->file);
  for (const char* key : {"scene", "keyframes"}) {
    const std::string files = text_of(layers.settings.scene, key);
    for (const std::string_view file : split_at(files, ",")) {
      if (!file.empty()) inputs_.emplace(file);
    }
  }
  note_fitted_presets(*this);
  history.record(*this);
  saved_ = *this;
  if (!scene_file.empty()) scene_files_.insert(scene_file);
}

const OpenFrame& Document::frame(size_t layer) const {
  const Source& wanted = scene.layers.at(layer).source;
  return *std::ranges::max_element(frames_, {}, [&](const OpenFrame& each) {
    const Source& source = each.source;
    return std::tuple(source.input == wanted.input, whole_file(source) == whole_file(wanted),
                      source.options.channel == wanted.options.channel, source == wanted);
  });
}

Volumes Document::frames() const {
  Volumes all;
  for (size_t layer = 0; layer < scene.layers.size() && is_open(); ++layer) all.push_back(frame(layer));
  return all;
}

std::string Document::stem() const {
  std::string name = std::filesystem::path(volume().name).filename().string();
  if (name.starts_with("example:")) name.erase(0, name.find(':') + 1);
  return name.empty() ? "volume" : name.substr(0, name.find('.', 1));
}

bool Document::volumes_are_current() const {
  return !is_open() || std::ranges::equal(scene.layers, frames(), {}, &Layer::source, &OpenFrame::source);
}

void Document::set_volumes(const Volumes& volumes) {
  for (const OpenFrame& read : volumes) {
    std::erase_if(frames_, [&](const OpenFrame& old) { return old.source.input == read.source.input; });
    inputs_.insert(read.volume->files.begin(), read.volume->files.end());
  }
  frames_.insert(frames_.end(), volumes.begin(), volumes.end());
}

void Document::keep_loaded_volumes() {
  const Volumes loaded = frames();
  for (size_t layer = 0; layer < loaded.size(); ++layer) scene.layers[layer].source = loaded[layer].source;
}

Transfer Document::load_transfer(const std::filesystem::path& file) {
  Transfer transfer = read_transfer(file);
  inputs_.insert(file);
  return transfer;
}

FileGuard Document::guard() const {
  FileGuard files;
  for (const auto& file : inputs_) files.add_input(file);
  for (const auto& file : scene_files_) files.add_input(file);
  return files;
}

LoadedScene Document::with_checksums() const {
  const Volumes named = volumes_are_current() ? frames() : reader_->read(sources_of(scene));
  LoadedScene loaded{scene, device, volumes_of(named), {}, movie};
  for (size_t i = 0; i < named.size(); ++i) loaded.scene.layers[i].source.checksum = named[i].checksum.get();
  return loaded;
}

void Document::save(const std::string& file) {
  FileGuard files;
  for (const auto& own : scene_files_) files.allow_replacing(own);
  for (const auto& input : inputs_) files.add_input(input);
  files.add_output(file);

  LoadedScene loaded = with_checksums();
  for (Layer& layer : loaded.scene.layers) rescue_scratch_file(layer.source, file);
  for (Scene& keyframe : loaded.movie.keyframes) {
    for (Layer& layer : keyframe.layers) rescue_scratch_file(layer.source, file);
  }
  save_scene(loaded, file);
  path_ = file;
  scene_files_.insert(file);
  saved_ = *this;
}

void Document::save_copy(const std::filesystem::path& file) const { save_scene(with_checksums(), file); }

bool Document::is_edited() const {
  return is_open() && (!saved_ || without_looking_around(*this) != without_looking_around(*saved_));
}

}  // namespace splinecast
