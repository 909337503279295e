// The table of settings, with the rows for the device and the scene.
#include "platform/host_memory.h"
#include "scene/setting_rows.h"

namespace splinecast {
namespace setting_values {
namespace {

void add_field_settings(TableBuilder& table) {
  table.group = Setting::Group::field;
  table.add("backend", choices<BackendChoice>(), DEVICE_FIELD(backend),
            "OpenGL, OpenCL or, for sample and trace, the CPU. Default auto.");
  table.add_for_layer(
      "filter", choices<Filter>(), LAYER_FIELD(filter),
      "auto, the default, is cubic, but nearest for labels and log-cubic for all-electron densities. cubic "
      "passes through the samples and is C2. log-cubic does so for their logarithm, and stays positive. "
      "catmull-rom passes through them, is C1 and stays local. bspline smooths and never overshoots. quintic "
      "passes through them and is C4, but is not for pictures.");
  table.add("fetch", choices<Fetch>(), DEVICE_FIELD(fetch),
            "How the device reads the grid. auto, the default, is the fastest here. hardware uses the texture unit's "
            "coarse weights. The others are exact. packed takes four times the memory.");
  table.add_for_layer(
      "edge", choices<Edge>(), LAYER_FIELD(edges),
      "How the field goes on past the walls; give three, with commas, for one on each axis. Default periodic "
      "where the file says so; otherwise wall, which is reflect in pictures and convert, and natural in measurements "
      "and for particles.");
  table.add("device", "D", DEVICE_FIELD(name), "An index or part of a name, as `splinecast doctor` lists them.");
  Setting& sharing = table.add("sharing", "auto|gl|external|copy", DEVICE_FIELD(sharing),
                               "How OpenCL reaches OpenGL's memory: cl_khr_gl_sharing, external memory, or a copy "
                               "through the host. Default auto.");
  sharing.read = [](Setup& setup, size_t /*layer*/, std::string_view text) {
    const Names routes = names_of(Sharing{}).first(static_cast<size_t>(Sharing::none));
    if (!find_name(routes, text)) fail_usage("{} is not one of {}", excerpt(text), joined(routes, ", "));
    read_value(text, {}, setup.device.sharing);
  };
  // A route that works in a window may not without one, and none changes the picture.
  sharing.write = [](const Setup& /*setup*/, size_t /*layer*/) { return Json(); };
  table
      .add("max-memory", "SIZE", DEVICE_FIELD(max_memory),
           "The most device memory to use, such as 512M or 2G. A larger volume is loaded in pages.", {0, 0x1p52})
      .read = [](Setup& setup, size_t /*layer*/, std::string_view text) {
    setup.device.max_memory = typed_bytes(text);
  };
}

void add_camera_settings(TableBuilder& table) {
  table.group = Setting::Group::camera;
  table.add("eye", "X,Y,Z", SCENE_FIELD(camera.eye), "Where the camera is. Default: where it sees all visible layers.",
            any_float);
  table.add("target", "X,Y,Z", SCENE_FIELD(camera.target), "What the camera looks at. Default: the volume's centre.",
            any_float);
  table.add("up", "X,Y,Z", SCENE_FIELD(camera.up), "The direction that is up in the picture, and the axis of an orbit.",
            any_float);
  table.add("fov", "DEG", SCENE_FIELD(camera.fov), "The vertical angle of a perspective view, in degrees. Default 30.",
            {0.01, 179});
  table
      .add("ortho", "HEIGHT", SCENE_FIELD(camera.ortho), "An orthographic view of this height, in world units.",
           positive)
      .write = [](const Setup& setup, size_t /*layer*/) {
    return setup.scene.camera.ortho > 0 ? Json(setup.scene.camera.ortho) : Json();
  };
}

void add_picture_settings(TableBuilder& table) {
  table.group = Setting::Group::picture;
  table.add_unsaved<std::string>("scene", "FILE",
                                 "Draws INPUT with the settings of this scene. Each --overlay takes the place of the "
                                 "scene's next one, and keeps its look.");
  table.add(
      "mode", choices<Mode>(), SCENE_FIELD(mode),
      "composite, the default, absorbs and emits along each ray. mip, minip and xray show the colour of the "
      "ray's maximum, minimum and mean. iso draws INPUT as surfaces. slice is the plane through the target. samples "
      "shows each pixel's sample count.");
  table.add("shading", choices<Shading>(), SCENE_FIELD(shading),
            "headlight, the default, lights from the eye. studio adds soft shadows and ambient occlusion. path traces "
            "the light as it scatters.");
  table
      .add("background", "R,G,B", SCENE_FIELD(background),
           "From 0 to 1; or #rrggbb, or a colour's name. Default black.", zero_to_one)
      .read = [](Setup& setup, size_t /*layer*/, std::string_view text) {
    setup.scene.background = typed_colour(text);
  };
  table.add("transparent", switch_form, SCENE_FIELD(transparent), "Leaves the background of a picture transparent.");
  table.add("step", "S", SCENE_FIELD(step), "The distance between samples, in voxels of the finest axis. Default 0.5.",
            {0.001, 64});
  table.add("skip", "on|off", SCENE_FIELD(skip), "Skips empty space, which never changes the picture. Default on.");
  table.add("refine", "N", SCENE_FIELD(refine),
            "Averages N jittered frames, for smooth edges and shadows. Default 1. With --shading path it is the paths "
            "for each pixel, by default 128.",
            {1, 1 << 20});
  table.add("clip", "NX,NY,NZ,D", SCENE_FIELD(clips), "Keeps the side where n . p <= D. May be repeated.", any_float)
      .repeats = true;
  table.add("crop", "X0,X1,Y0,Y1,Z0,Z1", SCENE_FIELD(crop),
            "Keeps this part of the box, as shares from 0 to 1 of each grid axis.", zero_to_one);
  table.add("cutaway", "X,Y,Z", SCENE_FIELD(cutaway),
            "Removes the corner between this point and the eye, along the world's axes.", any_float);
  table.add("repeat", "NxMxK", SCENE_FIELD(repeat), "Copies of a periodic cell along each grid axis.", {1, 16});
}

void read_sky(Setup& setup, size_t /*layer*/, std::string_view text) {
  std::optional<Sky>& sky = setup.scene.lighting.sky;
  if (lowercase(trim(text)) == "auto") return sky.reset();
  sky.emplace();
  if (is_sky_file(text)) {
    sky->file = text;
  } else if (const std::string_view word = trim(text); is_none(word)) {
    sky->colour = glm::dvec3(0);
  } else if (word[0] == '#' || std::isalpha(static_cast<unsigned char>(word[0]))) {
    sky->colour = typed_colour(word);
  } else {
    read_value(list_items(word).size() == 1 ? fmt::format("{0} {0} {0}", word) : word, {0, 1e6}, sky->colour);
  }
}

void add_path_settings(TableBuilder& table) {
  table.group = Setting::Group::path;
  table.rows.push_back({"sky", table.group, false, "R,G,B|FILE.hdr",
                        "Light from all around: a radiance, or a panorama in a Radiance file. auto, the default, is a "
                        "soft white light that is not seen itself.",
                        0, 1e6, read_sky, [](const Setup& setup, size_t /*layer*/) {
                          const std::optional<Sky>& sky = setup.scene.lighting.sky;
                          return !sky ? Json("auto") : sky->file.empty() ? json_of(sky->colour) : Json(sky->file);
                        }});
  table.add("show-sky", "on|off", SCENE_FIELD(lighting.shows_sky),
            "Shows the sky that you give in place of the background. Default on.");
  table.add("sky-turn", "DEG", SCENE_FIELD(lighting.sky_turn), "Turns a panorama about the up axis.", {-360, 360});
  table.add("lights", choices<Lights>(), SCENE_FIELD(lighting.lights),
            "Area lights that move with the camera. studio, the default, is a key, a fill and a rim light.");
  table.add("anisotropy", "G", SCENE_FIELD(lighting.anisotropy),
            "Henyey and Greenstein's g. Above 0, a medium scatters forwards. Default 0.", {-0.99, 0.99});
  table.add("surface", "S", SCENE_FIELD(lighting.surface),
            "How far steep gradients scatter as glossy surfaces, from 0, a pure medium, to 1, the default.",
            zero_to_one);
  table.add("aperture", "A", SCENE_FIELD(lighting.aperture),
            "Depth of field: the lens's diameter over its distance from the target, which stays sharp. Default 0.",
            zero_to_one);
  table.add("tone-map", choices<ToneMap>(), SCENE_FIELD(lighting.tone_map),
            "filmic, the default, rolls the highlights off. off writes radiance as it is, with no gamma.");
  table.add("exposure", "E", SCENE_FIELD(lighting.exposure), "In stops: each doubles the light. Default 0.", {-30, 30});
  table.add("denoise", "on|off", SCENE_FIELD(lighting.denoise),
            "Smooths the noise, and fades as the picture converges. Default on.");
  table.add("seed", "N", SCENE_FIELD(lighting.seed), "Another seed gives other noise. Default 0.", {0, 2147483647});
}

void add_particle_settings(TableBuilder& table) {
  table.group = Setting::Group::particles;
  table.add("particle-count", "N", SCENE_FIELD(particles.count),
            "Releases N particles of mass 1, at rest, into the field.", {0, 1e6});
  table.add("particle-centre", "X,Y,Z", SCENE_FIELD(particles.centre), "The centre of the ball in which they start.",
            any_float);
  table.add("particle-spread", "R", SCENE_FIELD(particles.spread), "The radius of that ball, in world units.",
            not_negative);
  table.add("particle-charge", "Q", SCENE_FIELD(particles.charge), "Each feels the force -Q times the gradient.",
            any_float);
  table.add("particle-damping", "G", SCENE_FIELD(particles.damping), "Friction, per unit of time. 0 keeps the energy.",
            not_negative);
  table.add("particle-dt", "T", SCENE_FIELD(particles.dt), "The time step. The default suits the field.", positive);
  table.add("particle-steps", "N", SCENE_FIELD(particles.steps), "The steps taken since the release.", {0, 1e9});
  table.add("particle-trail", "N", SCENE_FIELD(particles.trail), "The past positions drawn behind each particle.",
            {0, 64});
}

void add_measurements(TableBuilder& table, const char* key, const char* form, std::vector<Measurement> Scene::* list,
                      const char* help) {
  Setting& row = table.rows.emplace_back(Setting{key, table.group, false, form, help});
  row.read = [list](Setup& setup, size_t /*layer*/, std::string_view text) {
    setup.scene.*list =
        list == &Scene::rulers ? typed_measurements(text, 2, "Ruler") : typed_measurements(text, 3, "Angle");
  };
  row.write = [list](const Setup& setup, size_t /*layer*/) { return json_of(setup.scene.*list); };
  row.repeats = true;
}

void add_figure_settings(TableBuilder& table) {
  table.group = Setting::Group::figure;
  table.add("layout", choices<Layout>(), SCENE_FIELD(layout),
            "quad sets three slices through the crosshair beside the 3D view. mosaic is rows of parallel slices.");
  table.add("radiological", switch_form, SCENE_FIELD(radiological),
            "Slices have the patient's right on the left. By default it is on the right.");
  table.add("mosaic-axis", choices<SliceAxis>(), SCENE_FIELD(mosaic.axis),
            "The mosaic's slices lie across x, y or z. Default axial, across z.");
  table.add("mosaic-slices", "N", SCENE_FIELD(mosaic.slices), "How many slices the mosaic has. Default 12.", {1, 100});
  table.add("mosaic-range", "FROM,TO", SCENE_FIELD(mosaic.range),
            "The positions of the mosaic's first and last slices. Default: they are spread through the volume.",
            any_float);
  table.add("crosshair", "X,Y,Z", SCENE_FIELD(crosshair),
            "Where the three slices meet. Default: the probe, or the volume's centre.", any_float);
  table.add("show-crosshair", "on|off", SCENE_FIELD(annotations.crosshair),
            "Draws the crosshair on the slices. Default on.");
  table.add("slice-zoom", "F", SCENE_FIELD(slice_zoom),
            "Magnifies the slices. At 1, the default, they show the whole box.", {0.25, 1000});
  table.add("slice-centre", "X,Y,Z", SCENE_FIELD(slice_centre),
            "The point in the middle of each slice. Default: the volume's centre, or with a zoom the crosshair.",
            any_float);
  table.add("orientation", switch_form, SCENE_FIELD(annotations.orientation),
            "Letters at the edges for right, left, anterior, posterior, superior and inferior, where the file says. "
            "The slices of quad and mosaic always have them.");
  table.add("axes", switch_form, SCENE_FIELD(annotations.axes), "A marker of the world's x, y and z.");
  table.add(
      "scale-bar", switch_form, SCENE_FIELD(annotations.scale_bar),
      "A scale bar. In perspective it is true at the middle of the first visible layer, and hidden from very near.");
  table.add("colour-bar", switch_form, SCENE_FIELD(annotations.colour_bar),
            "A legend beside the picture: each visible layer's colours, with its name and unit. Mode samples always "
            "has its own.");
  table.add("time-stamp", switch_form, SCENE_FIELD(annotations.time_stamp),
            "Writes the time in a corner, where the layers have times. Default: on with --play.");
  table.add("probe", "X,Y,Z", SCENE_FIELD(probe),
            "Marks a point with each visible layer's value there, and the name of a label.", any_float);
  table.add("line", "X0,Y0,Z0,X1,Y1,Z1", SCENE_FIELD(line), "Marks a line between two points with its length.",
            any_float);
  add_measurements(table, "ruler", "[NAME:]X0,Y0,Z0,X1,Y1,Z1", &Scene::rulers,
                   "Measures the distance between two points. May be repeated.");
  add_measurements(table, "angle", "[NAME:]9 NUMBERS", &Scene::angles,
                   "Measures the angle at the second of three points. May be repeated.");
}

void add_movie_settings(TableBuilder& table) {
  table.group = Setting::Group::movie;
  table.add_unsaved<std::string>("keyframes", "A.json,B.json,...",
                                 "Makes a video that moves through these scenes, easing in and out of each.");
  table.add("seconds", "S", MOVIE_FIELD(seconds),
            "The video's length. Default: 3 from one keyframe to the next, or a frame for each time.", {0.01, 1e5});
  table.add("play", switch_form, MOVIE_FIELD(plays), "Makes a video that goes through the layers' times.");
}

}  // namespace
}  // namespace setting_values

void use_host_memory(std::string_view text, std::string_view prefix) {
  set_host_memory(about(fmt::format("{}host-memory", prefix), [&] { return setting_values::typed_bytes(text); }));
}

bool is_sky_file(std::string_view text) {
  const std::string extension = std::filesystem::path(trim(text)).extension().string();
  return extension.size() > 3 && std::isalpha(static_cast<unsigned char>(extension[1]));
}

const std::vector<Setting>& all_settings() {
  static const std::vector<Setting> rows = [] {
    using namespace setting_values;
    TableBuilder table;
    for (const auto add :
         {add_input_settings, add_field_settings, add_layer_settings, add_camera_settings, add_picture_settings,
          add_path_settings, add_particle_settings, add_figure_settings, add_movie_settings}) {
      add(table);
    }
    return table.rows;
  }();
  return rows;
}

}  // namespace splinecast
