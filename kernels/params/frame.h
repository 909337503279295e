// What the passes of one frame are told. "Voxel" means the first layer's indices; lengths along a ray are in steps.
#pragma once

// Rows of an affine map.
STRUCT(Affine) { vec4 x, y, z; };

// Screen coordinates (u, v) are 0 in the picture's middle. View space has x right, y up and z ahead, in steps, with
// z = 0 on the plane where rays start.
STRUCT(View) {
  Affine voxel_from_view;
  vec4 screen;  // (u, v) of pixel (0, 0), then their change per pixel
  // The ray of (u, v) starts at (u, v, 0) * spread and runs along (u * perspective, v * perspective, 1).
  float spread, perspective;
  float slice_depth;  // z of the camera's target
  float jitter;       // 0 to 1: how far the first sample falls short of a whole step
};

// One padded grid on the device.
STRUCT(Grid) {
  Affine from_voxel;
  // Takes a gradient per index to one per step in world directions, times `value_scale`.
  Affine metric;
  ivec4 size;
  ivec4 pool;  // the size of the storage that holds it, and its first plane there; PAGED, where the slots' bounds start
  ivec4 blocks;       // w: the first of them in `block_map`. PAGED, its groups and the first one's entry
  vec4 period;        // samples along each axis on which it is drawn beyond its own box, else 0; w is their sum
  vec4 low, high;     // the part that this pass draws, in its own indices
  float value_scale;  // keeps squared gradients within a float's range
  float noise;        // a scaled gradient below this times the value is rounding
  float full_opacity_gradient, full_light_gradient;  // scaled, as reciprocals
  float flat_facing;                                 // what lights it where it has no normal
  float outside_value;                               // what surrounds the matter that its surfaces enclose
  float calm_change;                                 // of the value in a step, below which the next step may be longer
  int spared;                                        // by the cuts
  float voxels_per_step, unused0, unused1, unused2;  // along its finest axis
};

// A transfer function: its knots in `extras`, and the running sums of its bins in `table`.
STRUCT(Medium) {
  vec4 below, above;  // what one bin would add beyond each end
  float first_value, bins_per_value;
  float depth_per_unit;  // from the table's units to optical depth per step, base 2
  float steps_per_length;
  int bins, table_start, knot_start, knot_count;
};

// One use of a layer. For surfaces, the medium's knots are the levels.
STRUCT(LayerParams) {
  Grid grid;
  Medium medium;
  int filter_kind;
  int adds;
  int painter;  // the row of `layer_table` that colours these surfaces, or -1
  int shows;    // a SHOWS_ constant
};

STRUCT(FrameParams) {
  View view;
  LayerParams layer;           // for the passes that work on one
  vec4 whole_low, whole_high;  // the box that is drawn, in voxels
  vec4 background;             // w is 0 for a transparent one
  ivec4 tile;                  // x and y in the picture, width, height
  ivec4 area;                  // this pass's pixels in the tile: x and y from, x and y to
  ivec4 in_picture;            // x and y of the tile in the texture that is shown
  int clip_start, clip_count;  // in `extras`
  int outline_width;           // pixels
  int has_more_stretches;
  float first_step, last_step;  // this pass's stretch of each ray
  float history_weight;         // of this frame in the running mean; 0 for a plain frame
  int has_cutaway;              // its three planes follow the clips. What lies beyond them all is cut away
  int resume, has_solids, sphere_count;
  int spares;  // the cuts spare some layer

  // Studio lighting, through a coarse grid of extinction.
  Affine coarse_from_view;
  ivec4 coarse_size;
  vec4 coarse_scale;  // w is the length of a cell; xyz are voxels per cell
  vec4 sequence;      // 0 to 1, new for each refinement
  Affine view_from_voxel;
  float particle_radius, unused1;

  // Pages: see passes/reach.h.
  float level_depth;  // z in view space at which this pass's levels give way to coarser ones
  int reach_plane;    // the first of REACH_PLANES
  int most_reports, marks_gaps, is_draft, unused4;
};

// The parts of `planes`, each one word a pixel. Depths are the bits of a float, which order as it does.
#define PLANE_MEDIUM_DEPTH 0
#define PLANE_SOLID_DEPTH 1
#define PLANE_SOLID_COLOUR 2
#define PLANE_COUNT 3
// Where layers that add are marched in several stretches, further planes carry what each has absorbed.
// With pages, these follow: where each ray's stretch starts and ends, and the `face` and `face_at` of its Trail.
#define REACH_PLANES 4
#define NO_SOLID 0x7f000000u

// `counts` is this many sums of samples, so that few items add to each.
#define COUNTERS 1024
// Cells along a side of a block, the unit of skipping.
#define BLOCK_BITS 2
#define BLOCK (1 << BLOCK_BITS)

#define MODE_COMPOSITE 0
#define MODE_MIP 1
#define MODE_MINIP 2
#define MODE_XRAY 3
#define MODE_ISO 4
#define MODE_SLICE 5
#define MODE_SAMPLES 6

// For the passes that do not define it.
#ifndef WRAPS
#define WRAPS 0
#endif
#ifndef PAGED
#define PAGED 0
#endif

// Which of a layer's values can change the picture.
#define SHOWS_ALL 0
#define SHOWS_OPAQUE 1
#define SHOWS_LEVELS 2
#define SHOWS_HIGHEST 3
#define SHOWS_LOWEST 4

// Cells along a side of a page, the unit of device memory. Page 0 starts at cell -1.
#define PAGE_BITS 5
#define PAGE_CELLS (1 << PAGE_BITS)
#define PAGE_SIDE (PAGE_CELLS + 3)
#define PAGE_BLOCKS (PAGE_CELLS / BLOCK)
// Pages along a side of a group, the unit of reading and prefiltering.
#define GROUP_BITS 2
#define GROUP_PAGES (1 << GROUP_BITS)
#define PAGES_IN_GROUP 64  // GROUP_PAGES cubed

// What is known of a page, or of a whole group.
#define PAGE_UNKNOWN 0
#define PAGE_KNOWN 1
#define PAGE_WITH_HOLES 2
#define PAGE_UNREADABLE 3

// The words of `reports`. Those from REPORT_LIST on are pairs: an entry of the page table, and its rank.
#define REPORT_COUNT 0
#define REPORT_SAMPLES 1  // the most that a ray takes in this round, with its bits inverted
#define REPORT_UNFINISHED 2
#define REPORT_BEYOND 3
#define REPORT_LIST 4
// An entry's rank is the turn of the first blocked item that needs it, plus RANK_PRESENT unless it is missing. One that
// no blocked item needs has RANK_USED.
#define RANK_PRESENT 0x10000000
#define RANK_USED 0x20000000

#define SHADING_OFF 0
#define SHADING_HEADLIGHT 1
#define SHADING_STUDIO 2
