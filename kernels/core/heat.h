// The colours of mode `samples`, for the picture and for its colour bar.
#pragma once

// Black, blue, magenta, orange and white at 0, 3, 15, 63 and 255 samples.
FUNCTION vec3 heat(float samples) {
  float x = log2(samples + 1.0f) * 0.5f;
  vec3 ramp = vec3(0.55f * x - 0.45f, 0.5f * x - 0.95f, x < 3.0f ? 0.6f - 0.45f * absolute(x - 1.33f) : x - 3.0f);
  return min(max(ramp, splat3(0.0f)), splat3(1.0f));
}
