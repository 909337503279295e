#include "io/volumes/hdf5/library.h"

#include <cstdlib>

#include "base/text.h"
#include "platform/rehearsal.h"

namespace splinecast::io::hdf5 {
namespace {

std::recursive_mutex library_mutex;

}  // namespace

Turn::Turn() : lock_(library_mutex) {
  H5Eget_auto2(H5E_DEFAULT, &printer_, &printer_data_);
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  // After a damaged file, the library would complain as it closes at exit. This runs before that.
  [[maybe_unused]] static const int once = std::atexit([] { H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr); });
}

Turn::~Turn() { H5Eset_auto2(H5E_DEFAULT, printer_, printer_data_); }

void rehearse([[maybe_unused]] const std::function<void()>& work, [[maybe_unused]] const Progress& progress) {
#ifndef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
  constexpr int cpu_seconds = 10;
  const Turn turn;
  const auto in_child = [&] {
    new (&library_mutex) std::recursive_mutex;  // its owner is a thread of the parent
    work();
  };
  if (!survives_rehearsal(in_child, cpu_seconds, progress))
    fail("its structure is damaged: the HDF5 library crashes on it, or is still at work after {} s", cpu_seconds);
#endif
}

std::string last_error() {
  std::string cause = "no cause is given";
  const auto keep = [](unsigned /*depth*/, const H5E_error2_t* error, void* kept) -> herr_t {
    if (error->desc) *static_cast<std::string*>(kept) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_DOWNWARD, keep, &cause);
  constexpr size_t longest = 200;
  return printable(cause.substr(0, longest));
}

}  // namespace splinecast::io::hdf5
