// Changes to a document for which defaults are chosen from the data again.
#pragma once

#include "document/document.h"

namespace splinecast {

// The preset last chosen, for the scene's mode, and thin enough for a blended overlay to show.
Transfer fitted_preset(const Document& document);
void choose_preset(Document& document, std::string_view preset);
// A preset that has not been edited follows the mode.
void choose_mode(Document& document, Mode mode);

// Takes the overlay of `volumes`, with the look that suits it.
void add_overlay(Document& document, const Volumes& volumes);
// Changes the main volume's look so that the overlay shows.
void choose_overlay_mode(Document& document, OverlayMode mode);
void remove_overlay(Document& document);

// Takes the same inputs, read with another quantity, missing value or channel, and suits the filters and presets to
// them.
void change_sources(Document& document, const Volumes& volumes);

// A frame's place is its channel and its time.
glm::ivec2 chosen_place(const ReadOptions& options, const GridInfo& grid);
void choose_place(ReadOptions& options, const GridInfo& grid, glm::ivec2 place);
// The numbers of channels and of times.
glm::ivec2 place_counts(const GridInfo& grid);
// The one of the two that playing runs along: time, or the channels where there is only one time.
inline int played_axis(const GridInfo& grid) { return place_counts(grid).y > 1 ? 1 : 0; }
// Along that axis, and round at its ends.
void step_frame(ReadOptions& options, const GridInfo& grid, int by);

}  // namespace splinecast
