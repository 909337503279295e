#pragma once

#include "gpu/device.h"
#include "render/pages/group_loader.h"
#include "render/pages/page_table.h"

namespace splinecast {

// What a pass told of the pages that it met. See kernels/core/page_reports.h.
struct PageReports {
  int samples = 0;  // the most that a ray takes in its next stretch, if it skips; 0 where none has a stretch to march
  bool unfinished = false;             // a ray will not be at its end after that
  bool beyond = false;                 // a ray goes on past this pass's depth
  int first_turn = RANK_USED;          // of the items that are blocked
  std::vector<GroupRequest> requests;  // for no more than the pool can hold at once
};

// Device memory of a fixed size for the pages of all layers and levels, as one buffer or one 3D texture. Both APIs use
// the same.
class PagePool {
 public:
  struct Shape {
    Fetch fetch = Fetch::buffer;  // or `texture`
    int across = 1;               // columns of slots along x and along y
    int deep = 1;

    // The largest within `bytes` and the device's limits that has no more than about `most_slots`.
    static Shape within(size_t bytes, size_t most_slots, Fetch fetch, const gpu::DeviceInfo& limits);
    int slots() const { return across * across * deep; }
    bool operator==(const Shape&) const = default;
  };
  // With its share of the table.
  static constexpr size_t slot_bytes = page_floats * sizeof(float) + 6144;

  // `entries` are for the groups of the volumes that it will serve.
  PagePool(gpu::Device& device, gpu::Backend& backend, Shape shape, size_t entries);

  const Shape& shape() const { return shape_; }
  size_t bytes() const { return storage().bytes() + device_table_.bytes() + marks_.bytes(); }
  // Null if the table has no room for it.
  std::shared_ptr<PagedVolume> admit(const std::shared_ptr<const Volume>& volume, Filter filter, Edges edges);
  void keep_only(const LayerVolumes& volumes);

  // For the kernels: the slots `grid`, `block_map`, `marks` and `reports`, and `pool` of their Grid.
  const gpu::Resource& storage() const;
  const gpu::Buffer& table() const { return device_table_; }
  const gpu::Buffer& marks() const { return marks_; }
  const gpu::Buffer& reports() const { return reports_; }
  glm::ivec4 layout() const;
  int most_reports() const { return (1 << 18) + 3 * shape_.slots(); }

  void start_frame() { table_.start_frame(); }
  // Runs `pass`, which reports. Each of its grids has a request in `grids`, from which those for its groups are made.
  PageReports listen(gpu::Backend& backend, const std::function<void()>& pass, std::span<const GroupRequest> grids);
  // Starts on `requests`, and loads those that are finished within `ms`, taking them from the list. Unless it `evicts`,
  // pages that are in use stay, and it returns false where that leaves no room. A group that cannot be read is an
  // error, unless it `marks_gaps`.
  bool serve(gpu::Backend& backend, std::vector<GroupRequest>& requests, double ms, bool evicts, bool marks_gaps);
  void prepare(std::span<const GroupRequest> requests) { loader_.request(requests); }

  size_t evictions() const { return table_.evictions(); }
  // Whether a picture has needed more than it holds.
  bool has_overflowed() const { return overflowed_; }
  // The cause of the first gap.
  const std::string& failure() const { return failure_; }

 private:
  struct Report {
    int entry = 0;
    int rank = 0;

    int turn() const { return rank & ~RANK_PRESENT; }
  };

  std::vector<Report> read_list(gpu::Backend& backend, int count);
  std::vector<GroupRequest> requests_for(std::span<const Report> wanted, std::span<const GroupRequest> grids);
  bool load(gpu::Backend& backend, const GroupRequest& request, const PageGroup& group, bool evicts);
  void bound_blocks(gpu::Backend& backend, const CodedVolume& volume, std::span<const int> slots);

  Shape shape_;
  PageTable table_;
  size_t next_entry_, end_entry_;
  std::vector<std::shared_ptr<PagedVolume>> volumes_;
  gpu::Buffer buffer_;
  gpu::Texture texture_;
  gpu::Buffer device_table_, marks_, reports_, new_slots_;
  bool overflowed_ = false;
  std::string failure_;
  GroupLoader loader_;
};

}  // namespace splinecast
