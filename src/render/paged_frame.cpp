// The part of Frame that draws volumes which are in pages.
#include "render/frame.h"

namespace splinecast {

void Frame::add_rounds(std::vector<PagedPass> passes) {
  const auto rounds = std::make_shared<PageRounds>(*in_.volumes.pages, *in_.backend, *in_.demand, std::move(passes));
  in_.launches->add_until_done([rounds](double limit) { return rounds->queue_next(limit); });
}

PagedPass Frame::paged_pass(const Piece& piece, std::span<const DrawnLayer> layers, const Cascade& cascade) {
  PagedPass pass;
  const std::vector<language::LayerParams> rows = in_.paged_rows(choices_.mode, layers, cascade.levels, pass.grids);
  language::FrameParams params = params_;
  params.layer = rows.front();
  params.area = piece.area;
  params.level_depth = static_cast<float>(std::min(outline_.view.depth_in_view(cascade.far), 1e30));
  params.last_step = static_cast<float>(steps_per_stretch_);

  const PagePool& pages = *in_.volumes.pages;
  const gpu::Buffer& gathered = projects(choices_.mode) ? targets_->values : targets_->rays;
  std::vector<LayerChoices> choices;
  for (const DrawnLayer& layer : layers) choices.push_back(layer.choices);
  const gpu::KernelSpec reach = reach_kernel(choices_, choices, piece.layer != nullptr ? 0 : carried_plane());
  pass.reach = [=, this, &pages, &gathered](bool begun) mutable {
    params.resume = begun;
    in_.device->reserve(targets_->layer_table, gpu::bytes_of(rows).size());
    in_.backend->write(targets_->layer_table, gpu::bytes_of(rows));
    in_.backend->run(in_.backend->build(reach), {params.area.z - params.area.x, params.area.w - params.area.y, 1},
                     params,
                     {&gathered, &targets_->planes, &in_.resources->extras, &pages.table(), &targets_->layer_table,
                      &pages.marks(), &pages.reports()});
  };
  const bool skips = std::ranges::all_of(choices, [&](const LayerChoices& it) { return it.skips(choices_); });
  pass.plan_march = [=, this, &pages, &gathered](LaunchQueue& launches, int samples) {
    plan_patches(
        launches, piece, 1, skips ? samples : HUGE_VAL, [=, this, &pages, &gathered](language::FrameParams patch) {
          patch.resume = 1;
          patch.layer = rows.front();
          std::vector<const gpu::Resource*> slots{
              &gathered, &targets_->planes, in_.counts, &in_.resources->extras, &in_.resources->table, &pages.table()};
          if (piece.layer == nullptr) slots.push_back(&targets_->layer_table);
          slots.push_back(&pages.storage());
          const gpu::KernelSpec spec = piece.layer != nullptr ? march_kernel(choices_, choices.front()) : pool_kernel();
          in_.backend->run_whole(in_.backend->build(spec),
                                 {patch.area.z - patch.area.x, patch.area.w - patch.area.y, 1}, patch, slots);
        });
  };
  return pass;
}

void Frame::plan_paged_march(const Piece& piece) {
  const std::span<const DrawnLayer> layers =
      piece.layer != nullptr ? std::span(piece.layer, 1) : std::span<const DrawnLayer>(in_.resources->layers);
  std::vector<PagedPass> passes;
  for (Cascade cascade : in_.cascades) {
    for (bool waits = false; !waits;) {
      PagedPass& pass = passes.emplace_back(paged_pass(piece, layers, cascade));
      waits = pass.waits = in_.waits || std::ranges::all_of(pass.grids, [](const GroupRequest& it) {
                             return it.grid->number == it.volume->last_level();
                           });
      // Every level in between would add a third to the loading.
      for (int& level : cascade.levels) level += 2;
    }
  }
  add_rounds(std::move(passes));
}

// The level has three voxels to two cells of the coarse grid. A frame that does not wait takes the last one.
void Frame::plan_paged_shadows(const DrawnLayer& layer, const std::shared_ptr<gpu::Buffer>& coarse) {
  const glm::ivec3 size(params_.coarse_size);
  const size_t index = layer.use.layer;
  std::vector<int> levels(index + 1);
  levels[index] = level_for(in_.volumes, index, *in_.first, params_.coarse_scale.w * in_.resources->step / 1.5);
  if (const int last = in_.volumes.paged(index).last_level(); !in_.waits && levels[index] < last) {
    levels[index] = last;
    shadows_are_draft_ = true;
  }
  PagedPass pass;
  language::FrameParams params = params_;
  params.layer = in_.paged_rows(choices_.mode, {&layer, 1}, levels, pass.grids).front();
  const auto filled = std::make_shared<gpu::Buffer>(in_.device->make_buffer(coarse->bytes()));
  pass.reach = [=, this, &layer](bool begun) mutable {
    const PagePool& pages = *in_.volumes.pages;
    if (!begun) in_.backend->fill(*filled, 0);
    in_.backend->run(in_.backend->build(extinction_kernel(choices_, layer.choices)), size, params,
                     {coarse.get(), &in_.resources->extras, &pages.table(), &pages.marks(), &pages.reports(),
                      filled.get(), &pages.storage()});
  };
  add_rounds({pass});
}

}  // namespace splinecast
