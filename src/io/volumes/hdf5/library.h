// The HDF5 library, with exceptions for its errors and owners for its identifiers. Threads take turns in it.
#pragma once

#include <hdf5.h>

#include <mutex>
#include <string>
#include <utility>

#include "base/error.h"
#include "base/progress.h"

namespace splinecast::io::hdf5 {

// While one lives, no other thread of ours is in the library, and it prints no errors.
class Turn {
 public:
  Turn();
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn();

 private:
  std::unique_lock<std::recursive_mutex> lock_;
  H5E_auto2_t printer_ = nullptr;
  void* printer_data_ = nullptr;
};

// Some damage to a file's structure crashes or hangs the library. This tries `work` in a copy of the process, and fails
// if that happens.
void rehearse(const std::function<void()>& work, const Progress& progress = {});

// The deepest cause of the call that has just failed.
std::string last_error();

// Calls a function of the library. The result is negative if that fails.
template <typename Result, typename... Parameters>
Result attempt(Result (*function)(Parameters...), std::type_identity_t<Parameters>... arguments) {
  const Turn turn;
  return function(arguments...);
}

// The same, but a failure is an Error.
template <typename Result, typename... Parameters>
Result call(Result (*function)(Parameters...), std::type_identity_t<Parameters>... arguments) {
  const Turn turn;
  const Result result = function(arguments...);
  if (result < 0) fail("HDF5 cannot read it: {}", last_error());
  return result;
}

// Owns an identifier of any kind. A negative one is none.
class Id {
 public:
  explicit Id(hid_t id) : id_(id) {}
  Id(Id&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  ~Id() {
    if (exists()) attempt(H5Idec_ref, id_);
  }

  bool exists() const { return id_ >= 0; }
  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

}  // namespace splinecast::io::hdf5
