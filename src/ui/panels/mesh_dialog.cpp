#include "ui/panels/mesh_dialog.h"

#include "analysis/layer_mesh.h"
#include "base/text.h"
#include "data/meaning.h"
#include "io/writers/mesh_file.h"

namespace splinecast::ui {
namespace {

std::string what_is_meshed(const Layer& layer, const Volume& volume) {
  std::string levels;
  for (const double level : layer.iso) levels += (levels.empty() ? "" : " and ") + number_label(level);
  if (!levels.empty())
    return fmt::format("The surface of {} at {}.", printable(layer.name), with_unit(levels, value_symbol(volume)));
  if (is_categorical(volume.quantity))
    return fmt::format("The surface around the labels that {} shows.", printable(layer.name));
  return fmt::format(
      "The surface of {} at a level that suits it. To see and set the level, first choose Draw as > surfaces.",
      printable(layer.name));
}

}  // namespace

void MeshDialog::draw(Context& context, Dialog& open, const Document& document, size_t layer) {
  const Modal modal("mesh", "Save a mesh", 420);
  const Controls::Scope scope(context.ui, "Mesh");
  write_wrapped(what_is_meshed(document.scene.layers[layer], document.volume(layer)) +
                    " It is closed at the cuts and at the volume's walls.",
                colours::text, Font::body);
  context.ui.segments(
      "Format", {{"STL", "For 3D printers."}, {"PLY", "With normals, and compact."}, {"OBJ", "With normals, as text."}},
      format_);
  Controls::row("Pieces");
  context.ui.toggle("Only the largest", largest_, "Leaves out loose specks, and fills cavities.");
  new_row();
  const Answer answer = dialog_buttons(context, "Save…", "Choose the file.");
  if (answer != Answer::none) open = Dialog::none;
  if (answer != Answer::accept) return;

  const auto write_file = [scene = document.scene, volumes = document.volumes(),
                           options = MeshOptions{.layer = layer, .largest = largest_}](const std::string& path,
                                                                                       const Progress& progress) {
    io::write_mesh(path, mesh_of(scene, volumes, options, progress.part(0, 0.7)), progress.part(0.7, 1));
    return std::vector<std::string>();
  };
  context.file_request = {FileRequest::Kind::save, "Save the mesh",
                          [=](const std::string& path) { return action::SaveResult{path, write_file}; },
                          document.stem() + std::array{".stl", ".ply", ".obj"}[format_], io::is_mesh_name};
}

}  // namespace splinecast::ui
