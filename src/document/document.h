// A scene that is being edited, with its volumes, its undo history and the file that it is saved in. Opening another
// file makes another Document, so undo never carries one's settings into another's file.
#pragma once

#include "document/history.h"
#include "document/load.h"
#include "platform/file_guard.h"

namespace splinecast {

class Document : public Choices {
 public:
  // With nothing open.
  Document() = default;
  // `reader` has just opened the layers. `scene_file` is where the settings came from, and may be empty.
  Document(std::shared_ptr<VolumeReader> reader, const OpenLayers& layers, double aspect,
           const std::string& scene_file);

  History history;

  bool is_open() const { return !frames_.empty(); }
  // Of a layer of the scene as it is now. Until the frame that it names is read and set, another of the same file.
  const OpenFrame& frame(size_t layer = 0) const;
  const Volume& volume(size_t layer = 0) const { return *frame(layer).volume; }
  const Survey& survey(size_t layer = 0) const { return *frame(layer).survey; }
  // Those of all layers.
  Volumes frames() const;
  LayerVolumes volumes() const { return volumes_of(frames()); }
  // The first volume's name without its extensions.
  std::string stem() const;

  // After a change of frame or an undo, the scene names other volumes than those in memory, until they are read and
  // set.
  bool volumes_are_current() const;
  const std::shared_ptr<VolumeReader>& reader() const { return reader_; }
  void set_volumes(const Volumes& volumes);
  // After a read that failed or was cancelled: the scene names the frames in memory again.
  void keep_loaded_volumes();

  // As read_transfer. The file then counts as an input.
  Transfer load_transfer(const std::filesystem::path& file);
  // For another file that a layer has read, such as a label table.
  void add_input(const std::filesystem::path& file) { inputs_.insert(file); }
  // Knows every file that this document has read, and its scene files.
  FileGuard guard() const;

  // Empty until there is a scene file.
  const std::string& path() const { return path_; }
  // Refuses to replace a file that was read, other than this document's scene.
  void save(const std::string& file);
  // For recovery: the document does not count as saved afterwards.
  void save_copy(const std::filesystem::path& file) const;
  // For a recovered scene.
  void mark_unsaved() { saved_.reset(); }
  // Since it was opened or saved.
  bool is_changed() const { return is_open() && saved_ != static_cast<const Choices&>(*this); }
  // The same, but not by looking around alone: the camera, the slices, the frame, the probe and the device.
  bool is_edited() const;

 private:
  LoadedScene with_checksums() const;

  std::shared_ptr<VolumeReader> reader_;
  Volumes frames_;  // in no order; those of removed layers stay, for undo
  std::string path_;
  std::optional<Choices> saved_;
  std::set<std::filesystem::path> inputs_;
  std::set<std::filesystem::path> scene_files_;
};

}  // namespace splinecast
