#include <fmt/core.h>

#include "ui/model/edits.h"
#include "ui/panels/panels.h"
#include "ui/widgets/plot.h"

namespace splinecast::ui {
namespace {

void particle_buttons(Controls& ui, Particles& particles, Playback& playback) {
  const float width = Controls::share_of_row(3);
  if (ui.button("Release", "Let go of the particles, at rest, at the centre. The Drop tool does so where you click.",
                width, true)) {
    release_particles(particles, playback);
  }
  ImGui::BeginDisabled(particles.count == 0);
  ImGui::SameLine();
  bool& playing = playback.particles;
  if (ui.button(playing ? "Pause" : "Play", "Stop or start the particles' time. (Space)", width)) playing = !playing;
  ImGui::SameLine();
  if (ui.button("Clear", "Take the particles away.", width)) {
    particles.count = particles.steps = 0;
    playback.energies.clear();
    playing = false;
  }
  ImGui::EndDisabled();
}

void energy_plot(Controls& ui, const std::vector<glm::dvec3>& energies) {
  if (energies.empty()) return;
  Plot plot{"Mean energy", "time", energies.front().x, energies.back().x};
  plot.curves = {{"kinetic", colours::amber}, {"potential", colours::accent}, {"total", colours::text}};
  for (const glm::dvec3 each : energies) {
    plot.curves[0].points.emplace_back(each.x, each.y);
    plot.curves[1].points.emplace_back(each.x, each.z);
    plot.curves[2].points.emplace_back(each.x, each.y + each.z);
  }
  draw_plot(plot, {ImGui::GetContentRegionAvail().x, px(120)});
  ui.describe("Energy",
              "Of one particle, on average. With no damping the total should stay level; where it "
              "drifts, shorten the time step.");
}

}  // namespace

void particles_section(Controls& ui, Particles& particles, Playback& playback, double scene_size) {
  const std::string note = particles.count > 0 ? fmt::format("{}, step {}", particles.count, particles.steps) : "";
  if (!ui.section("Particles", "Release particles into the volume as a potential, and watch them move.", false, note)) {
    return;
  }
  const Controls::Scope scope(ui, "Particles");
  particle_buttons(ui, particles, playback);
  energy_plot(ui, playback.energies);

  const Particles before = particles;
  int& count = playback.particles_to_release;
  if (particles.count > 0) count = particles.count;
  if (ui.slider("Count", count, {1, 1e6, true, 1, setting("particle-count").high}, help_for("particle-count")) &&
      particles.count > 0) {
    particles.count = count;
  }
  ui.triple("Centre", particles.centre, help_for("particle-centre"));
  ui.slider("Spread", particles.spread, range_for("particle-spread", scene_size / 500, scene_size / 2, true),
            help_for("particle-spread"));
  ui.slider("Charge", particles.charge, range_for("particle-charge", -2, 2), help_for("particle-charge"));
  const double dt = playback.usual_dt;
  ui.slider("Damping", particles.damping, range_for("particle-damping", 0, 0.05 / dt), help_for("particle-damping"));
  ui.slider("Time step", particles.dt, range_for("particle-dt", dt / 10, dt * 10, true), help_for("particle-dt"));
  ui.slider("Trail", particles.trail, range_for("particle-trail", 0, 64), help_for("particle-trail"));
  // A scene's particles are those of its settings from the first step on, so a change releases them again.
  if (particles != before) particles.steps = 0;
  ui.slider("Speed", playback.steps_per_second, {5, 5000, true}, "Time steps a second.");
}

}  // namespace splinecast::ui
