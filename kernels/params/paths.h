// What the path tracer is told. Its space has the world's axes, and lengths in steps. That space stands for the first
// layer's voxels in `view` and in each Grid.
#pragma once

#include "params/frame.h"

#define MOST_LIGHTS 3

STRUCT(PathParams) {
  View view;
  LayerParams layer;  // where there is only one
  ivec4 tile;
  ivec4 area;  // this launch's pixels in the tile
  ivec4 busy;  // those whose rays may meet anything

  vec4 light_places[MOST_LIGHTS];  // spheres: the centre and the radius
  vec4 light_powers[MOST_LIGHTS];  // the radiance, and the share of direct samples
  vec4 sky;                        // the same, for a sky of one colour
  vec4 mean_light;                 // the radiance, over all directions
  Affine sky_from_path;            // a turn; the sky's z is up
  vec4 background;                 // w is 0 for a transparent one

  // Where these begin in `extras`, and their sizes.
  int clip_start, clip_count, has_cutaway, tree_start;
  int tree_end, sky_start, sky_width, sky_height;

  float anisotropy, surface, aperture, exposure;
  int first_path, last_path;  // each pixel has the first, and is to have the last
  int turns;                  // of an item's loop in this launch
  int resume;
  int seed, shows_sky, has_solids, is_filmic;
  int most_reports, marks_gaps, denoises, unused;
};

// `film` has two words for each pixel:
//   the mean radiance, and how many of its paths met anything;
//   the sums of the squared luminance and of the depth and the shade of what they met first, and how many paths it has.
#define FILM_WORDS 2
// Then it has the path that each pixel of `area` has under way.
#define PATH_WORDS 7
// In `counts`, after the sums of turns: the pixels that the launch left unfinished.
#define COUNT_UNFINISHED COUNTERS
