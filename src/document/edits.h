// Changes to a document that take more than setting a member, as hiding or renaming a layer does. One that fails
// leaves the document as it was.
#pragma once

#include "document/document.h"

namespace splinecast {

// Suits each preset that has not been edited to the scene as it is now. Call it after setting a layer's `visible`,
// `threshold`, `iso` or `blend`.
void refit_presets(Document& document);
bool is_preset_edited(const Choices& choices, size_t layer);
// For a document that has just been opened: records what the presets would make of its layers.
void note_fitted_presets(Document& document);
void choose_preset(Document& document, size_t layer, std::string_view preset);
// Presets that have not been edited follow the mode.
void choose_mode(Document& document, Mode mode);
// Draws the layer as surfaces, at levels that suit it, or as a medium. For the first layer, that is the scene's mode.
void choose_surfaces(Document& document, size_t layer, bool surfaces);
// Colours the layer's surfaces by another layer, which is hidden and gets colours that suit them; or by none.
void choose_colour_by(Document& document, size_t layer, std::optional<int> other);
// Takes names and colours from the file; with an empty one, goes back to the volume's own.
void choose_label_table(Document& document, size_t layer, const std::string& file);

// Adding a file has two steps. The first reads, and may run on any thread, with a copy of the document's Setup.
// Its result has the new layers alone.
OpenLayers open_added_file(VolumeReader& reader, const Setup& setup, const Source& file, const Progress& progress = {});
// Puts the file's layers last, with the look that suits them. Returns the index of the first.
size_t add_layers(Document& document, const OpenLayers& opened);

// These two keep `colour_by`, each layer's surfaces and the view as they were. The only layer cannot be removed.
void remove_layer(Document& document, size_t layer);
void move_layer(Document& document, size_t from, size_t to);

// Takes the layer's input, read with another quantity, missing value or channel, and suits the look to it.
void change_source(Document& document, size_t layer, const OpenFrame& frame);

}  // namespace splinecast
