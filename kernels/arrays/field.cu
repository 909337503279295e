// Samples a Field whose points lie on the GPU. It follows field_grid.cu and the exported header, and the caller
// defines the type `Coordinate`, COMPONENTS, LANES, WEIGHTED and HESSIAN. Results are per world unit.

struct Placement {
  double to_index[3][4];
  double periods[3];           // 0 on an axis with walls
  double to_world[3][3];       // by columns: takes a gradient per voxel to one per world unit
  double offsets[COMPONENTS];  // that were taken out of the values
};

extern "C" __global__ void sample_points(const Voxel* voxels, int nx, int ny, int nz, const Placement* place,
                                         long long count, const Coordinate* points, const float* weights, float* values,
                                         float* gradients, float* hessians) {
  const long long i = static_cast<long long>(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i >= count) return;
  const int dims[3] = {nx, ny, nz};
  int cell[3];
  float t[3];
  for (int axis = 0; axis < 3; ++axis) {
    const double* row = place->to_index[axis];
    const double period = place->periods[axis];
    double index = row[0] * points[3 * i] + row[1] * points[3 * i + 1] + row[2] * points[3 * i + 2] + row[3];
    if (period > 0) index -= period * floor(index / period);
    const double kept = period > 0 ? index : min(max(index, -0.5), dims[axis] - 0.5);
    const bool inside = fabs(kept - index) <= 1e-6;
    cell[axis] = inside ? int(floor(kept)) : 0;
    t[axis] = inside ? float(kept - cell[axis]) : __int_as_float(0x7fc00000);
  }
  const splinecast_Point point = splinecast_locate_cell(make_int3(nx, ny, nz), make_int3(cell[0], cell[1], cell[2]),
                                                        make_float3(t[0], t[1], t[2]));
  const auto column = [&](int axis) {
    const double* own = place->to_world[axis];
    return make_float3(own[0], own[1], own[2]);
  };

  for (int result = 0; result < (WEIGHTED ? 1 : COMPONENTS); ++result) {
    FieldGrid grid{voxels, result};
    double offset = 0;
    for (int c = result; c < (WEIGHTED ? COMPONENTS : result + 1); ++c) {
      const float weight = WEIGHTED ? grid.weights[c] = weights[i * COMPONENTS + c] : 1.0f;
      offset += weight * place->offsets[c];
    }
    const splinecast_Jet jet =
        splinecast_jet_in_world({column(0), column(1), column(2)}, splinecast_sample_component(grid, point, 0));
    const long long at = WEIGHTED ? i : i * COMPONENTS + result;
    const auto &x = jet.hessian.by_x, &y = jet.hessian.by_y, &z = jet.hessian.by_z;
    const float gradient[3] = {jet.field.x, jet.field.y, jet.field.z};
    const float hessian[9] = {x.x, x.y, x.z, x.y, y.y, y.z, x.z, y.z, z.z};
    values[at] = float(offset + jet.field.w);
    for (int k = 0; k < 3; ++k) gradients[3 * at + k] = gradient[k];
    for (int k = 0; k < 9 && HESSIAN; ++k) hessians[9 * at + k] = hessian[k];
  }
}
