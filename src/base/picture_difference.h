#pragma once

#include "base/image.h"

namespace splinecast {

// Over red, green and blue.
struct PictureDifference {
  int max_error = 0;  // of 255
  double psnr = 0;    // dB; infinite for equal pictures
};

// Both fail where the sizes differ.
PictureDifference picture_difference(const Image& a, const Image& b);
// Each pixel's largest error, from black through red and yellow to white at `full_scale` of 255.
Image difference_picture(const Image& a, const Image& b, int full_scale);

}  // namespace splinecast
