// The values of Filter, Fetch and Edge in src/data/options.h.
#pragma once

#define FILTER_CUBIC 1
#define FILTER_LOG_CUBIC 2
#define FILTER_CATMULL_ROM 3
#define FILTER_BSPLINE 4
#define FILTER_QUINTIC 5
#define FILTER_LINEAR 6
#define FILTER_NEAREST 7
// Only in pictures, on a grid that was made for FILTER_NEAREST.
#define FILTER_SMOOTH_LABELS 8

#define FETCH_HARDWARE 1
#define FETCH_TEXTURE 2
#define FETCH_BUFFER 3
#define FETCH_PACKED 4
#define FETCH_ROW_TEXTURE 5

#define EDGE_NATURAL 0
#define EDGE_PERIODIC 1
#define EDGE_MIRROR 2
#define EDGE_REFLECT 3

// Coefficients beyond each wall. FILTER_QUINTIC has one more.
#define PADDING 2
