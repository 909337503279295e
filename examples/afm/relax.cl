// Follows the header that `splinecast kernel` prints. Each item relaxes one probe, which a spring holds to its tip.

// The potential's gradient per world unit. The columns of `to_voxel` take a world offset to voxel indices.
float3 gradient_at(global const float* grid, int3 dims, const float3 to_voxel[3], float3 offset) {
  float3 index = to_voxel[0] * offset.x + to_voxel[1] * offset.y + to_voxel[2] * offset.z;
  float3 per_voxel = splinecast_sample(grid, dims, index).xyz;
  return (float3)(dot(to_voxel[0], per_voxel), dot(to_voxel[1], per_voxel), dot(to_voxel[2], per_voxel));
}

// `rests` is where each probe would hang with no surface, from the grid's origin. A result is the probe's deflection,
// and the force that was still unbalanced.
kernel void relax(global const float* grid, int4 dims, float4 by_x, float4 by_y, float4 by_z, float4 stiffness,
                  global const float4* rests, global float4* results) {
  const float3 to_voxel[3] = {by_x.xyz, by_y.xyz, by_z.xyz};
  float3 rest = rests[get_global_id(0)].xyz;
  float3 deflection = 0.0f;
  float3 velocity = 0.0f;
  float3 force = 0.0f;
  float mobility = 0.2f / max(stiffness.x, stiffness.z);
  for (int step = 0; step < 2000; ++step) {
    force = -gradient_at(grid, dims.xyz, to_voxel, rest + deflection) - stiffness.xyz * deflection;
    if (!(length(force) > 1e-5f)) break;
    // The probe gathers speed downhill, and is stopped whenever it starts to climb.
    if (dot(velocity, force) < 0.0f) velocity = 0.0f;
    velocity += mobility * force;
    deflection += velocity;
  }
  results[get_global_id(0)] = (float4)(deflection, length(force));
}
