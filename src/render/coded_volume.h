#pragma once

#include "spline/coding.h"

namespace splinecast {

// A volume as one filter draws it, however it lies on the device.
class CodedVolume {
 public:
  CodedVolume(std::shared_ptr<const Volume> volume, Filter filter, Edges edges);
  CodedVolume(const CodedVolume&) = delete;
  CodedVolume& operator=(const CodedVolume&) = delete;
  virtual ~CodedVolume() = default;

  bool is(const Volume& volume, Filter filter, Edges edges) const;
  const Volume& volume() const { return *volume_; }
  Filter filter() const { return filter_; }
  Edges edges() const { return edges_; }  // never `wall`
  const Coding& coding() const { return coding_; }
  bool has_holes() const { return may_have_holes(*volume_); }
  // Every label that occurs, in order.
  const std::vector<Exact>& labels() const;

 private:
  std::shared_ptr<const Volume> volume_;
  Filter filter_;
  Edges edges_;
  Coding coding_;
  mutable std::shared_ptr<const std::vector<Exact>> labels_;  // found when first asked for
};

}  // namespace splinecast
