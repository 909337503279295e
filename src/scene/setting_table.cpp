// A row for each of a Scene's settings.
#include "base/numbers.h"
#include "scene/setting_values.h"

namespace splinecast {
namespace setting_values {
namespace {

template <typename Enum>
std::string choices() {
  return joined(names_of(Enum{}), "|");
}

class TableBuilder {
 public:
  std::vector<Setting> rows;
  Setting::Group group = Setting::Group::input;
  bool (*in_use)(const Scene&) = nullptr;  // for the rows that follow; null for always

  template <typename Field>
  Setting& add(std::string_view key, std::string_view form, Field field, std::string help, Limits limits = {}) {
    return rows.emplace_back(
        Setting{std::string(key), group, std::string(form), std::move(help), limits.low, limits.high,
                [=](Setup& setup, std::string_view text) { read_value(text, limits, field(setup)); },
                [field, used = in_use](const Setup& setup) {
                  return !used || used(setup.scene) ? json_of(field(setup)) : Json();
                }});
  }
};

#define FIELD(path) ([](auto& setup) -> auto& { return setup.scene.path; })
#define DEVICE(member) ([](auto& setup) -> auto& { return setup.device.member; })

// How a volume's file is read. `source` gives a Setup's Source for it.
template <typename SourceField>
void add_read_settings(TableBuilder& table, const std::string& prefix, SourceField source) {
  const auto options = [source](auto& setup) -> auto& { return source(setup).options; };
#define OPTION(member) ([options](auto& setup) -> auto& { return options(setup).member; })
  table.add(prefix + "frame", "N", OPTION(frame), "One frame, counted from 0 over all channels and times.", {0, 1e9});
  table.add(prefix + "channel", "N|NAME", OPTION(channel), "The channel or component, by name or counted from 0.");
  table.add(prefix + "time", "N", OPTION(time), "The time step, counted from 0.", {0, 1e9});
  table.add(prefix + "format", "NAME", OPTION(format), "Reads the file as this format, whatever its name.");
  table.add(prefix + "series", "S", OPTION(series),
            "The DICOM series: its number in the listing, its UID, or part of its description. Also a VTK array or an "
            "OME image.");
  table
      .add(prefix + "spacing", "X,Y,Z", OPTION(spacing),
           "Supplies or overrides the voxel size, in world units. One number serves all three axes.", positive)
      .read = [options](Setup& setup, std::string_view text) {
    const bool one = list_items(text).size() == 1;
    read_value(one ? fmt::format("{0},{0},{0}", text) : text, positive, options(setup).spacing);
  };
  table.add(prefix + "origin", "X,Y,Z", OPTION(origin), "Supplies or overrides the world position of the first sample.",
            any_float);
  table.add(prefix + "unit", "UNIT", OPTION(unit),
            "Supplies or overrides the unit of length: mm, um, angstrom, bohr and so on.");
  table
      .add(prefix + "quantity", "KIND", OPTION(quantity),
           fmt::format("What the values are: {}. Default auto, which decides from the header and then the data.",
                       joined(names_of(Quantity{}), ", ")))
      .read = [options](Setup& setup, std::string_view text) {
    options(setup).quantity.reset();
    if (lowercase(trim(text)) != "auto") read_value(text, {}, options(setup).quantity.emplace());
  };
  table
      .add(prefix + "missing", "auto|none|V", OPTION(missing),
           "The value that stands for no data, beside NaN. auto, the default, is what the file declares, NetCDF's "
           "9.96921e36, and in CT -2000 HU and below.")
      .read = [options](Setup& setup, std::string_view text) {
    const std::string word = lowercase(trim(text));
    if (word != "auto" && word != "none" && !parse_number(word))
      fail_usage("{} is not auto, none or a number", excerpt(text));
    options(setup).missing = word == "auto" ? "" : word;
  };
  table.add(prefix + "dims", "NX,NY,NZ", OPTION(dims), "The size of a raw file's grid, fastest axis first.",
            {1, 0x1p31 - 1});
  table.add(prefix + "type", "TYPE", OPTION(type),
            "A raw file's sample type: uint8, int16, float32 and so on. For MRC, whether bytes are signed.");
  table.add(prefix + "endian", "little|big", OPTION(endian), "A raw file's byte order. Default little.");
  table.add(prefix + "offset", "BYTES", OPTION(offset), "The length of a raw file's header.", {0, 0x1p52});
  table
      .add(
          prefix + "checksum", "HEX|none", [source](auto& setup) -> auto& { return source(setup).checksum; },
          "A saved scene has the checksum of its data, and refuses other data. none opens it with the data as it is "
          "now.")
      .read = [source](Setup& setup, std::string_view text) {
    const std::string word = lowercase(trim(text));
    if (!is_none(word) && (word.size() != 8 || word.find_first_not_of("0123456789abcdef") != word.npos))
      fail_usage("{} is not none or eight hexadecimal digits", excerpt(text));
    source(setup).checksum = is_none(word) ? "" : word;
  };
#undef OPTION
}

void add_input_settings(TableBuilder& table) {
  table.add("input", "FILE", FIELD(source.input), "The volume.");
  add_read_settings(table, "", FIELD(source));
}

void add_field_settings(TableBuilder& table) {
  table.group = Setting::Group::field;
  table.add("backend", choices<BackendChoice>(), DEVICE(backend),
            "OpenGL, OpenCL or, for sample and trace, the CPU. Default auto.");
  table.add("filter", choices<Filter>(), FIELD(filter),
            "auto, the default, is cubic, but nearest for labels and log-cubic for all-electron densities. cubic "
            "passes through the samples and is C2. log-cubic does so for their logarithm, and stays positive. "
            "catmull-rom passes through them, is C1 and stays local. bspline smooths and never overshoots.");
  table.add("fetch", choices<Fetch>(), DEVICE(fetch),
            "How the device reads the grid. auto, the default, is the fastest here. hardware uses the texture unit's "
            "coarse weights. packed16, for pictures only, rounds to 16 bits. The others are exact. packed takes four "
            "times the memory, and packed16 twice.");
  table.add("edge", choices<Edge>(), FIELD(edges),
            "How the field goes on past the walls; give three, with commas, for one on each axis. Default periodic "
            "where the file says so; otherwise wall, which is reflect in pictures and convert, and natural in "
            "measurements and for particles.");
  table.add("device", "D", DEVICE(name), "An index or part of a name, as `splinecast doctor` lists them.");
  Setting& sharing = table.add("sharing", "auto|gl|external|copy", DEVICE(sharing),
                               "How OpenCL reaches OpenGL's memory: cl_khr_gl_sharing, external memory, or a copy "
                               "through the host. Default auto.");
  sharing.read = [](Setup& setup, std::string_view text) {
    const Names routes = names_of(Sharing{}).first(static_cast<size_t>(Sharing::none));
    if (!find_name(routes, text)) fail_usage("{} is not one of {}", excerpt(text), joined(routes, ", "));
    read_value(text, {}, setup.device.sharing);
  };
  // A route that works in a window may not without one, and none changes the picture.
  sharing.write = [](const Setup& /*setup*/) { return Json(); };
  table
      .add("max-memory", "SIZE", DEVICE(max_memory),
           "The most device memory to use, such as 512M or 2G. A larger volume is drawn reduced.", {0, 0x1p52})
      .read = [](Setup& setup, std::string_view text) { setup.device.max_memory = typed_bytes(text); };
}

void add_camera_settings(TableBuilder& table) {
  table.group = Setting::Group::camera;
  table.add("eye", "X,Y,Z", FIELD(camera.eye), "Where the camera is. Default: where it sees the whole volume.",
            any_float);
  table.add("target", "X,Y,Z", FIELD(camera.target), "What the camera looks at. Default: the volume's centre.",
            any_float);
  table.add("up", "X,Y,Z", FIELD(camera.up), "The direction that is up in the picture, and the axis of an orbit.",
            any_float);
  table.add("fov", "DEG", FIELD(camera.fov), "The vertical angle of a perspective view, in degrees. Default 30.",
            {0.01, 179});
  table.in_use = [](const Scene& scene) { return scene.camera.ortho > 0; };
  table.add("ortho", "HEIGHT", FIELD(camera.ortho), "An orthographic view of this height, in world units.", positive);
  table.in_use = nullptr;
}

void add_picture_settings(TableBuilder& table) {
  table.group = Setting::Group::picture;
  table.add("mode", choices<Mode>(), FIELD(mode),
            "composite, the default, absorbs and emits along each ray. mip, minip and xray show the colour of the "
            "ray's maximum, minimum and mean. iso draws surfaces. slice is the plane through the target. samples "
            "shows each pixel's sample count.");
  table.add("iso", "V[,V...]", FIELD(iso),
            "Opaque surfaces, each in the transfer function's colour at its level. Implies --mode iso.", any_value);
  table.add(
      "transfer", "T", FIELD(transfer.knots),
      fmt::format("Colour and opacity by value: knots such as \"0:0,0,0,0;100:1,.8,.6,.5\" (value:r,g,b,a, from 0 "
                  "to 1), a file, or a preset: {}.",
                  joined(preset_names(), ", ")));
  table.add("opacity-length", "L", FIELD(transfer.opacity_length),
            "A knot's opacity is the share absorbed over this many world units. 1 for typed knots; a preset suits it "
            "to the volume.",
            positive);
  table.add("label-colours", switch_form, FIELD(transfer.label_colours),
            "Gives every label a colour of its own, and takes only the opacity from the transfer function. The preset "
            "labels turns it on where there are too many labels for knots.");
  table.add(
      "gradient-opacity", "G", FIELD(gradient_opacity),
      "Fades regions whose gradient is under G, in values per world unit, so that boundaries stand out. 0 is off.",
      {0, largest_value});
  table.add("shading", choices<Shading>(), FIELD(shading),
            "headlight, the default, lights from the eye. studio adds soft shadows and ambient occlusion.");
  table
      .add("background", "R,G,B", FIELD(background), "From 0 to 1; or white, black or #rrggbb. Default black.",
           zero_to_one)
      .read = [](Setup& setup, std::string_view text) { setup.scene.background = typed_colour(text); };
  table.add("transparent", switch_form, FIELD(transparent), "Leaves the background of a picture transparent.");
  table.add("step", "S", FIELD(step), "The distance between samples, in voxels of the finest axis. Default 0.5.",
            {0.001, 64});
  table.add("skip", "on|off", FIELD(skip), "Skips empty space, which never changes the picture. Default on.");
  table.add("refine", "N", FIELD(refine), "Averages N jittered frames, for smooth edges and shadows. Default 1.",
            {1, 1024});
  table.add("clip", "NX,NY,NZ,D", FIELD(clips), "Keeps the side where n . p <= D. May be repeated.", any_float);
  table.add("crop", "X0,X1,Y0,Y1,Z0,Z1", FIELD(crop),
            "Keeps this part of the box, as shares from 0 to 1 of each grid axis.", zero_to_one);
  table.add("repeat", "NxMxK", FIELD(repeat), "Copies of a periodic cell along each grid axis.", {1, 16});
  table.add("atoms", "on|off", FIELD(atoms), "Draws the atoms that the file lists. Default on.");
  table.add("cell", "on|off", FIELD(cell), "Draws the edges of the file's unit cell. Default on where it is periodic.");
}

void add_overlay_settings(TableBuilder& table) {
  table.group = Setting::Group::overlay;
  table.in_use = [](const Scene& scene) { return !scene.overlay.source.input.empty(); };
  table.add("overlay", "FILE", FIELD(overlay.source.input), "A second volume, placed by its own world coordinates.");
  add_read_settings(table, "overlay-", FIELD(overlay.source));
  table.add("overlay-mode", choices<OverlayMode>(), FIELD(overlay.mode),
            "blend draws the overlay as a second medium. colour paints the first volume's iso-surfaces with it.");
  table.add("overlay-filter", choices<Filter>(), FIELD(overlay.filter), "The overlay's filter.");
  table.add("overlay-transfer", "T", FIELD(overlay.transfer.knots),
            "The overlay's transfer function, as for --transfer.");
  table.add("overlay-opacity-length", "L", FIELD(overlay.transfer.opacity_length),
            "The overlay's opacity length, in the first volume's world units.", positive);
  table.add("overlay-label-colours", switch_form, FIELD(overlay.transfer.label_colours),
            "Gives every label of the overlay a colour of its own, as --label-colours does.");
}

void add_particle_settings(TableBuilder& table) {
  table.group = Setting::Group::particles;
  table.in_use = nullptr;
  table.add("particle-count", "N", FIELD(particles.count), "Releases N particles of mass 1, at rest, into the field.",
            {0, 1e6});
  table.add("particle-centre", "X,Y,Z", FIELD(particles.centre), "The centre of the ball in which they start.",
            any_float);
  table.add("particle-spread", "R", FIELD(particles.spread), "The radius of that ball, in world units.", not_negative);
  table.add("particle-charge", "Q", FIELD(particles.charge), "Each feels the force -Q times the gradient.", any_float);
  table.add("particle-damping", "G", FIELD(particles.damping), "Friction, per unit of time. 0 keeps the energy.",
            not_negative);
  table.add("particle-dt", "T", FIELD(particles.dt), "The time step. The default suits the field.", positive);
  table.add("particle-steps", "N", FIELD(particles.steps), "The steps taken since the release.", {0, 1e9});
  table.add("particle-trail", "N", FIELD(particles.trail), "The past positions drawn behind each particle.", {0, 64});
}

void add_figure_settings(TableBuilder& table) {
  table.group = Setting::Group::figure;
  table.add("layout", choices<Layout>(), FIELD(layout),
            "quad sets three slices through the crosshair beside the 3D view.");
  table.add("crosshair", "X,Y,Z", FIELD(crosshair),
            "Where the three slices meet. Default: the probe, or the volume's centre.", any_float);
  table.add("slice-zoom", "F", FIELD(slice_zoom),
            "Magnifies the three slices. At 1, the default, they show the whole box.", {0.25, 1000});
  table.add("slice-centre", "X,Y,Z", FIELD(slice_centre),
            "The point in the middle of each slice. Default: the volume's centre, or with a zoom the crosshair.",
            any_float);
  table.add("grey-slices", switch_form, FIELD(grey_slices),
            "Draws the three slices in grey, from the first knot to the last. The presets for scans turn it on.");
  table.add("orientation", switch_form, FIELD(annotations.orientation),
            "Letters at the edges for right, left, anterior, posterior, superior and inferior, where the file says.");
  table.add("axes", switch_form, FIELD(annotations.axes), "A marker of the world's x, y and z.");
  table.add("scale-bar", switch_form, FIELD(annotations.scale_bar), "A scale bar, true at the depth of the target.");
  table.add("colour-bar", switch_form, FIELD(annotations.colour_bar),
            "The transfer function's colours, with values and unit. Mode samples always has its own.");
  table.add("probe", "X,Y,Z", FIELD(probe), "Marks a point with the field's value there.", any_float);
  table.add("line", "X0,Y0,Z0,X1,Y1,Z1", FIELD(line), "Marks a line between two points with its length.", any_float);
}

#undef DEVICE
#undef FIELD

}  // namespace
}  // namespace setting_values

const std::vector<Setting>& all_settings() {
  static const std::vector<Setting> rows = [] {
    using namespace setting_values;
    TableBuilder table;
    for (const auto add : {add_input_settings, add_field_settings, add_camera_settings, add_picture_settings,
                           add_overlay_settings, add_particle_settings, add_figure_settings}) {
      add(table);
    }
    return table.rows;
  }();
  return rows;
}

}  // namespace splinecast
