// One item for each tally: vec4(sum of squared speeds, sum of values, particles summed, those of them still moving).

void run(RESOURCES, ivec3 id) {
  if (id.x >= params.tallies) return;
  vec4 sum = splat4(0.0f);
  for (int i = id.x; i < params.count; i += params.tallies) {
    int state = particles[i].cell.w;
    if (state == PARTICLE_OUTSIDE || state == PARTICLE_LOST) continue;
    vec3 stride = to_vec3(particles[i].velocity);
    vec4 velocity = params.speed_x * stride.x + params.speed_y * stride.y + params.speed_z * stride.z;
    sum += vec4(dot(velocity, velocity), particles[i].value, 1.0f, state == PARTICLE_MOVING ? 1.0f : 0.0f);
  }
  tallies[id.x] = sum;
}
