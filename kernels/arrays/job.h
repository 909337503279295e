// One operation on an array of up to three axes, in C order. python/splinecast/_arrays.py has the same struct. An array
// with fewer axes has 1 for its first dims.
#pragma once

// SciPy's modes, in the order of MODES there.
#define BEYOND_CONSTANT 0
#define BEYOND_GRID_CONSTANT 1
#define BEYOND_NEAREST 2
#define BEYOND_MIRROR 3
#define BEYOND_REFLECT 4
#define BEYOND_WRAP 5
#define BEYOND_GRID_WRAP 6

// Where the positions come from.
#define FROM_DOUBLES 0  // `positions` has a row of `count` for each axis
#define FROM_FLOATS 1   // the same
#define FROM_MATRIX 2   // times the result's indices
#define FROM_AXES 3     // `positions` has a double for each of the result's indices, one axis after another

struct ArrayJob {
  void* array;
  void* results;  // dense
  const void* positions;
  long long dims[3];
  long long strides[3];  // in elements
  long long result_dims[3];
  long long count;  // of results
  double matrix[3][4];
  double shift;  // added to each position, for an array that was padded
  double cval;
  int derivatives[3];  // along each axis: 0, 1 or 2
  int axes, order, mode, source;
  int type, result_type;  // as in ScalarType
  int edge;               // for the prefilter
};
