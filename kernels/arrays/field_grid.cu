// The grid of field.cu. A voxel's components lie together, in LANES floats, so that one read serves them all.
struct alignas(4 * (LANES < 4 ? LANES : 4)) Voxel {
  float parts[LANES];
};

// To the sampler it is an array of one component, or with WEIGHTED of their sum.
struct FieldGrid {
  const Voxel* __restrict__ voxels;
  int component;
  float weights[LANES];

  __device__ FieldGrid operator+(long long offset) const {
    FieldGrid moved = *this;
    moved.voxels += offset;
    return moved;
  }
  __device__ float operator[](long long i) const {
    if (!WEIGHTED) return voxels[i].parts[component];
    const Voxel voxel = voxels[i];
    float sum = 0.0f;
    for (int c = 0; c < LANES; ++c) sum += weights[c] * voxel.parts[c];
    return sum;
  }
};
