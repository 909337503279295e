// FIRE, the fast inertial relaxation engine (Bitzek et al., Phys. Rev. Lett. 97, 170201). The caller's masses are its
// stiffnesses, so a time step of 1 suits any problem, and a stiff bond does not slow a soft spring.

// In lengths of a voxel. A longer step could pass over a barrier.
#define LONGEST_STEP 0.5f

FUNCTION Fire fire_at_rest(scalar curvature) {
  Fire fire;
  fire.velocity = scalar4(0.0f, 0.0f, 0.0f, 0.0f);
  fire.dt = 1.0f;
  fire.steering = 0.1f;
  fire.curvature = curvature;
  fire.memory = 0.5f;
  return fire;
}

// After a step too far. The masses also settle, since changing them disturbs the slow motions.
FUNCTION Fire stopped(Fire fire) {
  Fire calm = fire_at_rest(fire.curvature);
  calm.dt = 0.5f * fire.dt;
  calm.memory = 0.5f + 0.5f * fire.memory;
  return calm;
}

// The next step is its velocity times its dt.
FUNCTION Fire accelerated(Fire fire, scalar4 force, scalar4 acceleration) {
  scalar power = dot(force, fire.velocity);
  if (power < 0.0f) fire = stopped(fire);
  if (power > 0.0f) {
    scalar turn = fire.steering * length_of(fire.velocity) / max(length_of(acceleration), scalar(1e-30f));
    fire.velocity = fire.velocity * (1.0f - fire.steering) + acceleration * turn;
    fire.dt = min(1.1f * fire.dt, scalar(1));
    fire.steering *= 0.99f;
  }
  fire.velocity = fire.velocity + acceleration * fire.dt;
  fire.velocity = fire.velocity * (LONGEST_STEP / max(length_of(fire.velocity) * fire.dt, scalar(LONGEST_STEP)));
  return fire;
}
