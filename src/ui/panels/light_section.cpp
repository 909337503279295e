#include "base/text.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {
namespace {

void sky_rows(Context& context, Lighting& lighting) {
  Controls& ui = context.ui;
  std::optional<Sky>& sky = lighting.sky;
  const std::vector<Choice> choices{{"soft light", "A white light from all around, which is not seen itself."},
                                    {"one colour", "A sky of one colour."},
                                    {"HDR file…", "A panorama in a Radiance file."}};
  const std::string shown = sky && sky->map ? printable(std::filesystem::path(sky->file).filename().string())
                                            : choices[sky.has_value()].label;
  const std::optional<size_t> chosen = ui.list("Sky", shown, choices, "Light from all around.");
  if (chosen == 0) sky.reset();
  if (chosen == 1) sky = Sky{.colour = {0.5, 0.6, 0.8}};
  if (chosen == 2) {
    context.file_request = {FileRequest::Kind::file, "Open a sky",
                            [](const std::string& path) { return action::LoadSky{path}; }, "",
                            [](const std::string& name) { return lowercase(name).ends_with(".hdr"); }};
  }
  if (!sky) return;
  if (sky->map) {
    ui.slider("Turn", lighting.sky_turn, range_for("sky-turn", -180, 180), help_for("sky-turn"));
  } else {
    ui.colour("Colour", sky->colour, "The sky's radiance.");
  }
  Controls::row("");
  ui.toggle("Show the sky", lighting.shows_sky, help_for("show-sky"));
}

}  // namespace

void light_section(Context& context, Scene& scene) {
  Controls& ui = context.ui;
  if (!scene.traces_paths() || !ui.section("Light", "The path tracer's lights, matter, lens and film.", true)) return;
  const Controls::Scope scope(ui, "Light");
  Lighting& lighting = scene.lighting;
  ui.segments("Lights",
              Controls::choices_of(names_of(Lights{}), {"The sky alone.", "A key, a fill and a rim light.",
                                                        "One large light from the left.", "Two lights from behind."}),
              lighting.lights);
  sky_rows(context, lighting);
  ui.slider("Exposure", lighting.exposure, range_for("exposure", -3, 3), help_for("exposure"));
  ui.slider("Surface", lighting.surface, range_for("surface", 0, 1), help_for("surface"));
  ui.slider("Forwards", lighting.anisotropy, range_for("anisotropy", -0.9, 0.9), help_for("anisotropy"));
  ui.slider("Aperture", lighting.aperture, range_for("aperture", 0, 0.3),
            "Blurs what is nearer or farther than the target. A double click in the view chooses that.");
  Controls::row("Film");
  if (bool filmic = lighting.tone_map == ToneMap::filmic; ui.toggle("Filmic", filmic, help_for("tone-map")))
    lighting.tone_map = filmic ? ToneMap::filmic : ToneMap::off;
  ImGui::SameLine(0, px(16));
  ui.toggle("Denoise", lighting.denoise, help_for("denoise"));
}

}  // namespace splinecast::ui
