#include "render/pages/page_pool.h"

#include <algorithm>
#include <climits>

#include "base/error.h"
#include "spline/device_grid.h"

namespace splinecast {
namespace {

constexpr size_t blocks_in_page = size_t{PAGE_BLOCKS} * PAGE_BLOCKS * PAGE_BLOCKS;

}  // namespace

PagePool::Shape PagePool::Shape::within(size_t bytes, size_t most_slots, Fetch fetch, const gpu::DeviceInfo& limits) {
  const size_t allowed = std::max<size_t>(bytes / slot_bytes, 1);
  if (fetch == Fetch::buffer) {
    const size_t floats = std::min<size_t>(limits.max_buffer / sizeof(float), INT_MAX);
    return {fetch, 1, static_cast<int>(std::min({allowed, most_slots, floats / page_floats}))};
  }
  const size_t longest = limits.max_texture_3d / PAGE_SIDE;
  // Narrow columns leave less of the allowance unused.
  const auto narrowest = std::ceil(std::sqrt(1.0 * static_cast<double>(std::min(allowed, most_slots)) / longest));
  const size_t across = std::min(static_cast<size_t>(narrowest), longest);
  const size_t deep = std::min({allowed / across / across, (most_slots - 1) / across / across + 1, longest});
  return {fetch, static_cast<int>(across), static_cast<int>(deep)};
}

PagePool::PagePool(gpu::Device& device, gpu::Backend& backend, Shape shape, size_t entries)
    : shape_(shape),
      table_(shape.slots(), shape.slots() + 64),
      next_entry_(table_.first_group_entry()),
      end_entry_(next_entry_ + entries),
      device_table_(
          device.make_buffer(end_entry_ * sizeof(glm::vec4) + shape.slots() * blocks_in_page * sizeof(glm::vec2))),
      marks_(device.make_buffer(end_entry_ * sizeof(uint32_t))),
      reports_(device.make_buffer(REPORT_LIST * sizeof(int) + most_reports() * sizeof(Report))),
      new_slots_(device.make_buffer(PAGES_IN_GROUP * sizeof(int))) {
  if (shape.fetch == Fetch::buffer) {
    buffer_ = device.make_buffer(shape.slots() * page_floats * sizeof(float));
  } else {
    texture_ = device.make_texture({3, glm::ivec3(layout()), gpu::Format::r32f});
  }
  backend.fill(device_table_, 0);
}

std::shared_ptr<PagedVolume> PagePool::admit(const std::shared_ptr<const Volume>& volume, Filter filter, Edges edges) {
  const auto found = std::ranges::find_if(volumes_, [&](const auto& it) { return it->is(*volume, filter, edges); });
  if (found != volumes_.end()) return *found;
  auto paged = std::make_shared<PagedVolume>(volume, filter, edges, next_entry_);
  if (paged->end_entry() > end_entry_) return nullptr;
  next_entry_ = paged->end_entry();
  return volumes_.emplace_back(std::move(paged));
}

// The pages of the others are given up in their turn, since nothing uses them.
void PagePool::keep_only(const LayerVolumes& volumes) {
  const size_t gone = std::erase_if(volumes_, [&](const auto& paged) {
    return std::ranges::none_of(volumes, [&](const auto& volume) { return volume.get() == &paged->volume(); });
  });
  if (gone > 0) failure_.clear();
  loader_.request({});
}

const gpu::Resource& PagePool::storage() const {
  if (buffer_) return buffer_;
  return texture_;
}

glm::ivec4 PagePool::layout() const {
  return {glm::ivec3(shape_.across, shape_.across, shape_.deep) * PAGE_SIDE, 2 * end_entry_};
}

PageReports PagePool::listen(gpu::Backend& backend, const std::function<void()>& pass,
                             std::span<const GroupRequest> grids) {
  std::array<int, REPORT_LIST> head{};
  head[REPORT_SAMPLES] = ~0;
  backend.write(reports_, gpu::bytes_of(head));
  backend.fill(marks_, ~0U);
  pass();
  backend.read(reports_, gpu::writable_bytes_of(head));
  const std::vector<Report> list = read_list(backend, std::min(head[REPORT_COUNT], most_reports()));
  const auto used = std::ranges::lower_bound(list, RANK_USED, {}, &Report::turn);
  for (const Report& report : std::span(used, list.end())) table_.use(report.entry);
  return {~head[REPORT_SAMPLES], head[REPORT_UNFINISHED] != 0, head[REPORT_BEYOND] != 0,
          list.empty() ? RANK_USED : list.front().turn(), requests_for({list.begin(), used}, grids)};
}

// In turn. The order in which they were listed is chance, and must not decide anything.
std::vector<PagePool::Report> PagePool::read_list(gpu::Backend& backend, int count) {
  const gpu::KernelSpec spec{
      "passes/page_ranks.h",
      "params/frame.h",
      "FrameParams",
      {{"marks", gpu::Slot::Kind::read_buffer, "uint"}, {"reports", gpu::Slot::Kind::write_buffer, "uint"}},
      {},
      {64, 1, 1}};
  backend.run(backend.build(spec), {count, 1, 1}, language::FrameParams{.most_reports = most_reports()},
              {&marks_, &reports_});
  std::vector<Report> list(count);
  backend.read(reports_, gpu::writable_bytes_of(list), REPORT_LIST * sizeof(int));
  std::ranges::sort(list, {}, [](const Report& it) { return std::pair(it.turn(), it.entry); });
  return list;
}

// Blocked rays need the pages that they have as well as those that they lack. Together these stay within half of the
// pool, so that loading some evicts none of the others. Rays are served in turn, so the first ones always get on.
std::vector<GroupRequest> PagePool::requests_for(std::span<const Report> wanted, std::span<const GroupRequest> grids) {
  std::vector<GroupRequest> requests;
  std::map<int, size_t> request_of;
  int pages = 0;
  for (const Report& report : wanted) {
    // A group takes a leaf, and there are more leaves than slots.
    if (2 * pages++ >= shape_.slots() && report.turn() != wanted.front().turn()) break;
    table_.use(report.entry);
    if (report.rank >= RANK_PRESENT) continue;
    const int group = table_.group_of(report.entry);
    const auto [place, is_new] = request_of.try_emplace(group, requests.size());
    if (is_new) {
      requests.push_back(*std::ranges::find_if(grids, [&](const auto& it) { return it.grid->has_entry(group); }));
      requests.back().entry = group;
      requests.back().needs_pages = table_.is_known(group);
    }
    if (report.entry != group) requests[place->second].pages |= uint64_t{1} << report.entry % PAGES_IN_GROUP;
  }
  return requests;
}

bool PagePool::serve(gpu::Backend& backend, std::vector<GroupRequest>& requests, double ms, bool evicts,
                     bool marks_gaps) {
  const Stopwatch watch;
  loader_.request(requests);
  bool had_room = true;
  for (bool first = true; !requests.empty() && (first || watch.ms() < ms); first = false) {
    // A picture that waits takes them in order, so that it comes out the same every time.
    const auto [entry, group] =
        loader_.next(std::max(ms - watch.ms(), 0.0), evicts ? std::optional(requests.front().entry) : std::nullopt);
    if (!group) break;
    if (!group->failure.empty() && !marks_gaps) throw Error(group->failure);
    if (failure_.empty()) failure_ = group->failure;
    const auto request = std::ranges::find(requests, entry, &GroupRequest::entry);
    had_room &= load(backend, *request, *group, evicts);
    requests.erase(request);
  }
  return had_room;
}

// Rays that have come this far mostly need the group's other pages next, so those that show are given spare slots.
bool PagePool::load(gpu::Backend& backend, const GroupRequest& request, const PageGroup& group, bool evicts) {
  const size_t evicted = evictions();
  table_.describe(request.entry, group);
  bool had_room = evicts || evictions() == evicted;
  std::vector<int> slots;
  for (const bool asked : {true, false}) {
    for (int i = 0; i < std::ssize(group.pages); ++i) {
      const Page& page = group.pages[i];
      if (((request.pages >> i & 1) != 0) != asked || page.summary.is_even()) continue;
      if (table_.has_slot(request.entry, i) || !(asked || (request.guesses && request.shows(page.summary.range))))
        continue;
      if (!table_.has_spare_slot() && !(asked && table_.drop_guess())) {
        overflowed_ |= asked && evicts && table_.frame_uses_every_slot();
        had_room &= !asked || evicts;
        if (!asked || !evicts) continue;
      }
      const int slot = slots.emplace_back(table_.give_slot(request.entry, i, !asked));
      if (buffer_) {
        backend.write(buffer_, gpu::bytes_of(page.coefficients), slot * page_floats * sizeof(float));
      } else {
        const glm::ivec3 place(slot % shape_.across, slot / shape_.across % shape_.across,
                               slot / shape_.across / shape_.across);
        backend.write(texture_, gpu::bytes_of(page.coefficients), {place * PAGE_SIDE, glm::ivec3(PAGE_SIDE)});
      }
    }
  }
  table_.send(backend, device_table_);
  if (!slots.empty()) bound_blocks(backend, *request.volume, slots);
  return had_room;
}

void PagePool::bound_blocks(gpu::Backend& backend, const CodedVolume& volume, std::span<const int> slots) {
  gpu::KernelSpec spec{
      "passes/page_bounds.h",
      "params/frame.h",
      "FrameParams",
      {{"slots", gpu::Slot::Kind::read_buffer, "int"}, {"block_map", gpu::Slot::Kind::write_buffer, "vec2"}},
      {{"PAGED", 1}, {"LOOSE", backend.info().software}},
      {8, 4, 2}};
  add_sampler(spec, volume.filter(), shape_.fetch, volume.has_holes());
  const glm::ivec3 blocks(PAGE_BLOCKS, PAGE_BLOCKS, PAGE_BLOCKS * slots.size());
  backend.write(new_slots_, std::as_bytes(slots));
  const language::FrameParams params{.layer = {.grid = {.pool = layout(), .blocks = {blocks, 0}}}};
  backend.run(backend.build(spec), blocks, params, {&new_slots_, &device_table_, &storage()});
}

}  // namespace splinecast
