#include "render/fetch_choice.h"

#include "base/error.h"
#include "data/block.h"

namespace splinecast {
namespace {

// A trial is one view, so it asks for more than the 45 dB that every picture must keep.
constexpr double least_psnr = 55;
constexpr double worthwhile_speedup = 1.1;
// Past about 800^3, the packed form has more bytes than it saves in reads.
constexpr size_t most_voxels_for_packing = size_t{1} << 29;

}  // namespace

FetchChoice choose_fetch(const std::vector<FetchTrial>& trials, glm::ivec3 dims,
                         const std::function<bool(Fetch)>& fits) {
  const FetchTrial* best = &trials.front();
  std::string passed_over;
  // They come in order of the memory that they need.
  for (const FetchTrial& trial : trials) {
    if (trial.ms * worthwhile_speedup > best->ms) continue;
    if (trial.fetch == Fetch::packed && voxel_count(dims) > most_voxels_for_packing) {
      passed_over += " packed is faster only on smaller volumes.";
      continue;
    }
    if (trial.psnr < least_psnr) {
      passed_over += fmt::format(" {} is faster than {}, but inexact ({:.0f} dB).", name(trial.fetch),
                                 name(best->fetch), trial.psnr);
    } else if (!fits(trial.fetch)) {
      passed_over += fmt::format(" {} is faster than {}, but needs too much memory for this volume.", name(trial.fetch),
                                 name(best->fetch));
    } else {
      best = &trial;
    }
  }
  const std::string found =
      best == &trials.front()
          ? "It needs the least memory, and no other that will do measured a tenth faster on this device."
          : fmt::format("It measured {:.1f} times as fast as buffer on this device.", trials.front().ms / best->ms);
  return {best->fetch, found + passed_over};
}

}  // namespace splinecast
