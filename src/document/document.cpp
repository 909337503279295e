#include "document/document.h"

#include <cstdlib>

#include "document/edits.h"
#include "document/scene_file.h"
#include "document/text_file.h"
#include "platform/atomic_file.h"
#include "scene/transfer.h"

namespace splinecast {
namespace {

// Python's `view` writes an array into a folder that it will delete, and names that folder in SPLINECAST_SCRATCH. Such
// a file is named after its contents, and is copied beside the scene.
void rescue_scratch_file(Source& source, const std::filesystem::path& scene_file) {
  const char* scratch = std::getenv("SPLINECAST_SCRATCH");
  const std::filesystem::path file = source.input;
  if (std::error_code ignored; !scratch || !equivalent(file.parent_path(), scratch, ignored)) return;
  source.input = (scene_file.parent_path() / file.filename()).string();
  if (std::filesystem::exists(source.input)) return;
  AtomicFile copy(source.input);
  copy_file(file, copy.draft_path(), std::filesystem::copy_options::overwrite_existing);
  copy.commit();
}

Choices without_looking_around(Choices choices) {
  Scene& scene = choices.scene;
  scene = seen_as(scene, {});
  scene.source = whole_file(scene.source);
  scene.overlay.source = whole_file(scene.overlay.source);
  scene.layout = {};
  scene.probe.reset();
  scene.particles.steps = 0;
  if (scene.transfer == choices.preset_as_chosen) scene.transfer = {};  // it follows the channel
  return {{scene}, choices.preset};
}

}  // namespace

Document::Document(std::shared_ptr<VolumeReader> reader, Volumes volumes, const Settings& settings, double aspect,
                   const std::string& scene_file)
    : reader_(std::move(reader)), path_(scene_file) {
  set_volumes(std::move(volumes));
  const LoadedScene loaded = scene_over(volumes_, settings, aspect);
  scene = loaded.scene;
  device = loaded.device;
  preset = preset_names()[find_name(preset_names(), text_of(settings, "transfer")).value_or(0)];
  preset_as_chosen = fitted_preset(*this);
  history.record(*this);
  saved_ = *this;

  for (const auto& [key, text] : settings) {
    if (names_a_file(key, text)) inputs_.insert(text);
  }
  if (!scene_file.empty()) scene_files_.insert(scene_file);
}

std::shared_ptr<const Volume> Document::overlay() const {
  return volumes_.overlay.source.input == scene.overlay.source.input ? volumes_.overlay.volume : nullptr;
}

std::string Document::stem() const {
  std::string name = std::filesystem::path(volume().name).filename().string();
  if (name.starts_with("example:")) name.erase(0, name.find(':') + 1);
  return name.empty() ? "volume" : name.substr(0, name.find('.', 1));
}

bool Document::volumes_are_current() const {
  return scene.source == volumes_.main.source && scene.overlay.source == volumes_.overlay.source;
}

void Document::set_volumes(Volumes volumes) {
  volumes_ = std::move(volumes);
  for (const OpenFrame* frame : {&volumes_.main, &volumes_.overlay}) {
    if (*frame) inputs_.insert(frame->volume->files.begin(), frame->volume->files.end());
  }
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
  const Volumes named = volumes_are_current() ? volumes_ : reader_->read(scene.source, scene.overlay.source);
  LoadedScene loaded{scene, device, named.main.volume, named.overlay.volume};
  loaded.scene.source.checksum = named.main.checksum.get();
  if (named.overlay) loaded.scene.overlay.source.checksum = named.overlay.checksum.get();
  return loaded;
}

void Document::save(const std::string& file) {
  FileGuard files;
  for (const auto& own : scene_files_) files.allow_replacing(own);
  for (const auto& input : inputs_) files.add_input(input);
  files.add_output(file);

  LoadedScene loaded = with_checksums();
  rescue_scratch_file(loaded.scene.source, file);
  rescue_scratch_file(loaded.scene.overlay.source, file);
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
