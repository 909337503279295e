// The rows of the table of settings that say how a layer is read, and how it looks.
#include "base/numbers.h"
#include "scene/colour_map.h"
#include "scene/setting_rows.h"

namespace splinecast::setting_values {
namespace {

// An empty field is written as `none`, since one that is left out would be chosen from the data.
Setting& spelling_none(Setting& row) {
  row.write = [plain = row.write](const Setup& setup, size_t layer) {
    const Json value = plain(setup, layer);
    return value.is_null() ? Json("none") : value;
  };
  return row;
}

void add_colour_settings(TableBuilder& table) {
  table.add_for_layer(
      "transfer", "T", LAYER_FIELD(transfer.knots),
      fmt::format("Colour and opacity by value: knots such as \"0:0,0,0,0;100:1,.8,.6,.5\" (value:r,g,b,a, from 0 "
                  "to 1), a file, or a preset: {}.",
                  joined(preset_names(), ", ")));
  table.add_for_layer("opacity-length", "L", LAYER_FIELD(transfer.opacity_length),
                      "A knot's opacity is the share absorbed over this many of INPUT's world units. 1 for typed "
                      "knots; a preset suits it to the volume.",
                      positive);
  spelling_none(table.add_for_layer("colour", "NAME|#rrggbb", LAYER_FIELD(colour),
                                    fmt::format("One colour in place of the transfer function's: R,G,B from 0 to 1, "
                                                "#rrggbb, or {}.",
                                                joined(colour_names, ", "))))
      .read = [](Setup& setup, size_t layer, std::string_view text) {
    setup.scene.layers[layer].colour = is_none(text) ? std::nullopt : std::optional(typed_colour(text));
  };
  spelling_none(table.add_for_layer(
                    "colour-map", "NAME", LAYER_FIELD(colour_map),
                    fmt::format("Colours in place of the transfer function's: {}.", joined(colour_map_names(), ", "))))
      .read = [](Setup& setup, size_t layer, std::string_view text) {
    const Names maps = colour_map_names();
    const auto found = find_name(maps, british_spelling(trim(text)));
    if (!found && !is_none(text)) fail_usage("{} is not one of {}", excerpt(text), joined(maps, ", "));
    setup.scene.layers[layer].colour_map = found ? maps[*found] : "";
  };
  spelling_none(
      table.add_for_layer("range", "LO,HI", LAYER_FIELD(range), "The values at the ends of the colours.", any_value))
      .read = [](Setup& setup, size_t layer, std::string_view text) {
    auto& range = setup.scene.layers[layer].range;
    read_value(text, any_value, range);
    if (range && range->x >= range->y)
      fail_usage("nothing lies from {} to {}; give the lower first", range->x, range->y);
  };
  table.add_for_layer("threshold", "T", LAYER_FIELD(threshold), "Hides values whose size is under T, of either sign.",
                      {0, largest_value});
  table.add_for_layer("opacity", "A", LAYER_FIELD(opacity),
                      "Scales the layer's opacity. Under 1, surfaces are translucent: each crossing has opacity A.",
                      zero_to_one);
  table.add_for_layer("blend", choices<Blend>(), LAYER_FIELD(blend),
                      "Layers that mix hide each other. add sums their light, as fluorescence does, and is the default "
                      "among the channels of a file.");
  table.add_for_layer(
      "gradient-opacity", "G", LAYER_FIELD(gradient_opacity),
      "Fades regions whose gradient is under G, in values per world unit, so that boundaries stand out. 0 is off.",
      {0, largest_value});
  table.add_for_layer("grey-slices", switch_form, LAYER_FIELD(grey_slices),
                      "Where there is no --window, draws slices in grey, from the first knot to the last. The presets "
                      "for scans turn it on.");
  spelling_none(table.add_for_layer(
      "window", "W,L|NAME", LAYER_FIELD(window),
      fmt::format(
          "The width and the middle of the slices' grey scale, which leave the 3D view as it is; or for CT one of {}. "
          "Default: the file's own, or else the preset's. With none, slices follow the transfer function.",
          joined(window_names, ", ")),
      any_value));
}

void add_surface_settings(TableBuilder& table) {
  spelling_none(table.add_for_layer("iso", "V[,V...]", LAYER_FIELD(iso),
                                    "Draws the layer as surfaces at these levels. 3sigma is the mean plus 3 times the "
                                    "rms. On INPUT it implies --mode iso.",
                                    any_value))
      .read = [](Setup& setup, size_t layer, std::string_view text) {
    std::vector<double>& levels = setup.scene.layers[layer].iso;
    levels.clear();
    for (const TypedLevel& level : typed_levels(text)) levels.push_back(level.number);
  };
  spelling_none(table.add_for_layer("colour-by", "N", LAYER_FIELD(colour_by),
                                    "Layer N colours this one's surfaces. INPUT is 0, and each channel counts.",
                                    {0, most_layers - 1}));
}

void add_label_settings(TableBuilder& table) {
  spelling_none(table.add_for_layer("label-table", "FILE", LAYER_FIELD(label_table),
                                    "The labels' names and colours, as ITK-SNAP, FreeSurfer, Slicer and MRIcron write "
                                    "them."))
      .read = [](Setup& setup, size_t layer, std::string_view text) {
    setup.scene.layers[layer].label_table = is_none(text) ? "" : text;
  };
  table.add_for_layer("label-colours", switch_form, LAYER_FIELD(transfer.label_colours),
                      "Gives every label a colour of its own, and takes only the opacity from the transfer function. "
                      "The preset labels turns it on where there are too many labels for knots.");
  spelling_none(table.add_for_layer("hide-labels", "N[,N...]", LAYER_FIELD(hidden_labels), "Hides these labels."));
  spelling_none(table.add_for_layer("only-label", "N", LAYER_FIELD(only_label), "Hides all labels but this one."));
  table.add_for_layer("label-style", choices<LabelStyle>(), LAYER_FIELD(label_style),
                      "How labels are drawn on slices.");
  table.add_for_layer("smooth-labels", switch_form, LAYER_FIELD(smooth_labels),
                      "Gives labels smooth surfaces in 3D, in place of the faces of their voxels.");
}

void add_atom_settings(TableBuilder& table) {
  table.add_for_layer("atoms", "on|off", LAYER_FIELD(atoms), "Draws the atoms that the file lists. Default on.");
  table.add_for_layer("bonds", "on|off", LAYER_FIELD(bonds), "Draws bonds between the atoms. Default on.");
  table.add_for_layer("atom-style", choices<AtomStyle>(), LAYER_FIELD(atom_style),
                      "backbone draws a trace along each chain of a protein or nucleic acid.");
  table.add_for_layer("cell", "on|off", LAYER_FIELD(cell),
                      "Draws the edges of the file's unit cell. Default on where it is periodic.");
}

}  // namespace

void add_input_settings(TableBuilder& table) {
  table.add_for_layer("input", "FILE", LAYER_FIELD(source.input), "The volume, or the atoms.");
  table.add_for_layer("frame", "N", LAYER_FIELD(source.options.frame),
                      "One frame, counted from 0 over all channels and times.", {0, 1e9});
  table.add_for_layer(
      "channel", "N|NAME", LAYER_FIELD(source.options.channel),
      "The channel or component, by name or counted from 0. Without it, a picture has a layer for each channel.");
  table.add_for_layer("time", "N", LAYER_FIELD(source.options.time),
                      "The time step, counted from 0. In a picture it moves every layer that has times.", {0, 1e9});
  table
      .add_for_layer("level", "auto|N", LAYER_FIELD(source.options.level),
                     "The resolution: 0 is the finest, then come the file's coarser levels, and then halvings. auto, "
                     "the default, follows the view in pictures, and is 0 elsewhere.",
                     {0, 1000})
      .read = [](Setup& setup, size_t layer, std::string_view text) {
    auto& level = setup.scene.layers[layer].source.options.level;
    level.reset();
    if (lowercase(trim(text)) != "auto") read_value(text, {0, 1000}, level.emplace());
  };
  table.add_for_layer("format", "NAME", LAYER_FIELD(source.options.format),
                      "Reads the file as this format, whatever its name.");
  table.add_for_layer(
      "series", "S", LAYER_FIELD(source.options.series),
      "The DICOM series: its number in the listing, its UID, or part of its description. Also a VTK array, an "
      "OME image, an image or array in a Zarr store, or the path of an HDF5 data set.");
  table
      .add_for_layer("spacing", "X,Y,Z", LAYER_FIELD(source.options.spacing),
                     "Supplies or overrides the voxel size, in world units. One number serves all three axes.",
                     positive)
      .read = [](Setup& setup, size_t layer, std::string_view text) {
    const bool one = list_items(text).size() == 1;
    read_value(one ? fmt::format("{0},{0},{0}", text) : text, positive,
               setup.scene.layers[layer].source.options.spacing);
  };
  table.add_for_layer("origin", "X,Y,Z", LAYER_FIELD(source.options.origin),
                      "Supplies or overrides the world position of the first sample.", any_float);
  table.add_for_layer("affine", "12 NUMBERS", LAYER_FIELD(source.affine),
                      "Replaces the voxel-to-world matrix: its first three rows, as `info` prints them. none keeps an "
                      "overlay with no calibration off INPUT's grid.",
                      any_float);
  table.add_for_layer("unit", "UNIT", LAYER_FIELD(source.options.unit),
                      "Supplies or overrides the unit of length: mm, um, angstrom, bohr and so on.");
  table
      .add_for_layer(
          "quantity", "KIND", LAYER_FIELD(source.options.quantity),
          fmt::format("What the values are: {}. Default auto, which decides from the header and then the data.",
                      joined(names_of(Quantity{}), ", ")))
      .read = [](Setup& setup, size_t layer, std::string_view text) {
    setup.scene.layers[layer].source.options.quantity.reset();
    if (lowercase(trim(text)) != "auto")
      read_value(text, {}, setup.scene.layers[layer].source.options.quantity.emplace());
  };
  table
      .add_for_layer(
          "missing", "auto|none|V", LAYER_FIELD(source.options.missing),
          "The value that stands for no data, beside NaN. auto, the default, is what the file declares, NetCDF's "
          "9.96921e36, and in CT -2000 HU and below.")
      .read = [](Setup& setup, size_t layer, std::string_view text) {
    const std::string word = lowercase(trim(text));
    if (word != "auto" && word != "none" && !parse_number(word))
      fail_usage("{} is not auto, none or a number", excerpt(text));
    setup.scene.layers[layer].source.options.missing = word == "auto" ? "" : word;
  };
  table.add_for_layer("dims", "NX,NY,NZ", LAYER_FIELD(source.options.dims),
                      "The size of a raw file's grid, fastest axis first.", {1, 0x1p31 - 1});
  table.add_for_layer("type", "TYPE", LAYER_FIELD(source.options.type),
                      "A raw file's sample type: uint8, int16, float32 and so on. For MRC, whether bytes are signed.");
  table.add_for_layer("endian", "little|big", LAYER_FIELD(source.options.endian),
                      "A raw file's byte order. Default little.");
  table.add_for_layer("offset", "BYTES", LAYER_FIELD(source.options.offset), "The length of a raw file's header.",
                      {0, 0x1p52});
  table
      .add_for_layer(
          "checksum", "HEX|none", LAYER_FIELD(source.checksum),
          "A saved scene has the checksum of its data, and refuses other data. none opens it with the data as it is "
          "now.")
      .read = [](Setup& setup, size_t layer, std::string_view text) {
    const std::string word = lowercase(trim(text));
    const std::string digits = word.substr(word.starts_with('s') ? 1 : 0);  // as a streamed volume's begins
    if (!is_none(word) && (digits.size() != 8 || digits.find_first_not_of("0123456789abcdef") != digits.npos))
      fail_usage("{} is not none or eight hexadecimal digits", excerpt(text));
    setup.scene.layers[layer].source.checksum = is_none(word) ? "" : word;
  };
  // Only the user's own word counts, so no scene holds it.
  table.add_unsaved<bool>("allow-urls", switch_form, "Lets a scene file fetch the URLs that it names.");
}

void add_layer_settings(TableBuilder& table) {
  table.group = Setting::Group::layer;
  table.add_for_layer("name", "TEXT", LAYER_FIELD(name),
                      "What the layer is called in the window and on its colour bar. Default: its file or channel.");
  table.add_for_layer("visible", switch_form, LAYER_FIELD(visible),
                      "Default on. A hidden layer can still colour another's surfaces.");
  table.add_for_layer("cut", "on|off", LAYER_FIELD(cut),
                      "With off, --clip, --crop and --cutaway spare this layer. Default on.");
  add_colour_settings(table);
  add_surface_settings(table);
  add_label_settings(table);
  add_atom_settings(table);

  // open_layers turns it into `colour-by` and `visible`.
  table.group = Setting::Group::overlay;
  table
      .add_unsaved<OverlayMode>("overlay-mode", "blend|colour",
                                "colour paints INPUT's iso-surfaces with this overlay, and hides it. blend draws it.")
      .per_layer = true;
}

}  // namespace splinecast::setting_values
