// What holds a probe to its anchor: a spring along each axis, and a bond that keeps a length.

// Neither overflows.
FUNCTION scalar longest(scalar4 v) { return max(absolute(v.x), max(absolute(v.y), absolute(v.z))); }
FUNCTION scalar length_of(scalar4 v) {
  scalar size = max(longest(v), scalar(1e-30f));
  scalar4 small = v * (1.0f / size);
  return size * sqrt(dot(small, small));
}

STRUCT(Pull) {
  scalar4 force;
  // The stiffness is about diag(springs) + bond * along * along^T.
  scalar4 springs, along;
  scalar bond;
};

FUNCTION Pull pull_of(Tether tether, scalar4 offset) {
  scalar reach = max(length_of(offset), scalar(1e-20f));
  scalar tension = tether.bond * (reach - tether.bond_length);
  scalar sideways = absolute(tension) / max(reach, 0.1f * tether.bond_length);
  Pull pull;
  pull.along = offset * (1.0f / reach);
  pull.force = pull.along * -tension - tether.springs * offset;
  pull.springs = tether.springs + scalar4(sideways, sideways, sideways, 0.0f);
  pull.bond = tether.bond;
  return pull;
}

// The move that would balance `force`, if the field only added `curvature` to the stiffness. This is the
// Sherman-Morrison formula.
FUNCTION scalar4 give_way(Pull pull, scalar curvature, scalar4 force) {
  scalar4 soft = scalar4(1.0f / (pull.springs.x + curvature), 1.0f / (pull.springs.y + curvature),
                         1.0f / (pull.springs.z + curvature), 0.0f);
  scalar4 unbonded = force * soft;
  scalar4 along = pull.along * soft;
  return unbonded - along * (pull.bond * dot(pull.along, unbonded) / (1.0f + pull.bond * dot(pull.along, along)));
}
