#include "document/layer_defaults.h"

#include <algorithm>
#include <glm/glm.hpp>

#include "base/text.h"
#include "document/channels.h"
#include "document/painting.h"
#include "document/presets.h"
#include "document/text_file.h"
#include "scene/appearance.h"
#include "scene/colour_map.h"

namespace splinecast {
namespace {

// Empty for knots and for a file.
std::optional<Preset> named_preset(const SettingMap& layer) {
  if (!layer.contains("transfer")) return Preset::automatic;
  const auto index = find_name(preset_names(), trim(text_of(layer, "transfer")));
  return index ? std::optional(static_cast<Preset>(*index)) : std::nullopt;
}

AtomStyle default_atom_style(const std::vector<Atom>& atoms) {
  if (std::ranges::none_of(atoms, &Atom::on_trace)) return AtomStyle::ball_and_stick;
  return atoms.size() > 5000 ? AtomStyle::backbone : AtomStyle::sticks;
}

// Hot colours set a second scan apart from the first.
void make_hot(std::vector<Knot>& knots) {
  const auto last = static_cast<double>(knots.size() - 1);
  for (size_t i = 1; i < knots.size(); ++i)
    knots[i].rgba = {1, 0.95 * std::pow(static_cast<double>(i) / last, 2), 0.1, knots[i].rgba.a};
}

// A setting that is given always wins. The steps run in order, each over all layers.
class LayerChooser {
 public:
  LayerChooser(Scene& scene, const Settings& settings, const std::vector<const Survey*>& surveys)
      : scene_(scene), layers_(scene.layers), settings_(settings), surveys_(surveys) {}

  void choose() {
    for (const auto step : {&LayerChooser::choose_basics, &LayerChooser::choose_atoms, &LayerChooser::choose_painter,
                            &LayerChooser::hide_painter, &LayerChooser::choose_surfaces, &LayerChooser::choose_transfer,
                            &LayerChooser::let_others_show}) {
      for (size_t i = 0; i < layers_.size(); ++i) (this->*step)(i);
    }
  }

 private:
  const Volume& volume(size_t i) const { return surveys_[i]->volume; }
  bool given(size_t i, std::string_view key) const { return settings_.layers[i].contains(key); }
  bool is_automatic(size_t i) const { return has_automatic_transfer(settings_.layers[i]); }
  bool is_same_file(size_t i, size_t j) const { return layers_[i].source.input == layers_[j].source.input; }
  // The first layer's world units in one of this layer's.
  double unit_length(size_t i) const { return glm::length(world_from_other_world(volume(0), volume(i))[0]); }

  template <typename Test>
  std::optional<size_t> find_other(size_t i, const Test& test) const {
    for (size_t j = 0; j < layers_.size(); ++j) {
      if (j != i && test(j)) return j;
    }
    return std::nullopt;
  }
  bool shows_voxels(size_t i) const { return layers_[i].visible && volume(i).has_voxels; }
  bool is_lowest_volume(size_t i) const {
    return !find_other(i, [&](size_t j) { return j < i && volume(j).has_voxels; });
  }
  std::optional<size_t> painted_by(size_t i) const {
    return find_other(i, [&](size_t j) { return layers_[j].colour_by == static_cast<int>(i); });
  }

  // What the layer's preset is or stands for; `automatic` for knots of the user's.
  Preset kind(size_t i) const {
    const auto preset = named_preset(settings_.layers[i]);
    if (!volume(i).has_voxels) return Preset::automatic;
    if (preset.value_or(Preset::automatic) != Preset::automatic) return *preset;
    if (!layers_[i].label_table.empty()) return Preset::labels;
    if (layers_[i].blend == Blend::add && is_light_channel(volume(i))) return Preset::grey;
    // A mask on another volume marks a region, as a label does.
    if (preset && volume(i).quantity == Quantity::mask && !is_lowest_volume(i) && layers_[i].iso.empty())
      return Preset::labels;
    return preset_for(*surveys_[i]);
  }

  void choose_basics(size_t i) {
    Layer& layer = layers_[i];
    const Volume& own = volume(i);
    if (!given(i, "edge")) layer.edges = default_edges(own.periodic);
    const bool has_siblings = find_other(i, [&](size_t j) { return is_same_file(i, j); }).has_value();
    if (!given(i, "blend") && is_light_channel(own) && layer.label_table.empty() && (has_siblings || is_automatic(i)))
      layer.blend = Blend::add;
    if (!given(i, "visible") && has_siblings && is_alpha_channel(own)) layer.visible = false;

    const bool labels = kind(i) == Preset::labels;
    const auto filter = named_filter(settings_.layers[i]);
    layer.filter = filter.value_or(labels ? Filter::nearest : picture_filter(own));
    if (!given(i, "smooth-labels")) layer.smooth_labels = labels && !filter;
  }

  void choose_atoms(size_t i) {
    Layer& layer = layers_[i];
    const Volume& own = volume(i);
    if (!given(i, "atom-style")) layer.atom_style = default_atom_style(own.atoms);
    // The files of one calculation all list its atoms.
    const auto lists_them = [&](size_t j) {
      return j < i && std::ranges::equal(own.atoms, volume(j).atoms, {}, &Atom::number, &Atom::number);
    };
    const bool repeats = own.has_voxels && !own.atoms.empty() && find_other(i, lists_them);
    if (!given(i, "atoms")) layer.atoms = !repeats;
    // Around a molecule, a cell is only the box of the calculation.
    if (!given(i, "cell")) layer.cell = !own.cell || (!repeats && std::ranges::count(layer.edges, Edge::periodic) > 0);
  }

  // Whether the settings leave room for the layer to be drawn as surfaces.
  bool may_have_surfaces(size_t i) const {
    if (i == 0 && settings_.scene.contains("mode")) return scene_.mode == Mode::iso;
    return volume(i).has_voxels && (given(i, "iso") ? !layers_[i].iso.empty() : is_automatic(i));
  }

  // A potential is shown on the surface of a density.
  void choose_painter(size_t i) {
    if (layers_.size() == 1 || given(i, "colour-by") || given(i, "colour") || !may_have_surfaces(i)) return;
    const Preset own = kind(i);
    const auto paints = [&](size_t j) {
      if (!layers_[j].iso.empty() || (given(j, "visible") && layers_[j].visible)) return false;
      if (kind(j) == Preset::potential) return own == Preset::cloud || (own == Preset::density && j > i);
      return own == Preset::cloud && kind(j) == Preset::orbital && i == 0 && layers_.size() == 2;
    };
    if (const auto painter = find_other(i, paints)) layers_[i].colour_by = static_cast<int>(*painter);
  }

  void hide_painter(size_t i) {
    const auto painted = painted_by(i);
    if (!painted || given(i, "visible") || !layers_[i].iso.empty() || (i == 0 && kind(i) != Preset::potential)) return;
    layers_[i].visible = false;
    if (!given(*painted, "atoms")) layers_[*painted].atoms |= layers_[i].atoms;
  }

  bool holds_model(size_t i) const {
    const auto is_model = [&](size_t j) { return layers_[j].visible && !volume(j).has_voxels; };
    return find_other(i, is_model) && (kind(i) == Preset::density || kind(i) == Preset::cloud) &&
           volume(i).quantity != Quantity::mask;
  }

  bool is_enclosed_orbital(size_t i) const {
    const auto is_painted = [&](size_t j) { return layers_[j].colour_by.has_value(); };
    return layers_[i].visible && find_other(i, is_painted) && !volume(i).atoms.empty() && kind(i) == Preset::orbital;
  }

  bool wants_surfaces(size_t i) const {
    if (!may_have_surfaces(i)) return false;
    if (layers_[i].colour_by || holds_model(i)) return true;
    if (i > 0 && scene_.mode == Mode::iso && layers_[i].blend == Blend::add && is_same_file(i, 0)) return true;
    return is_enclosed_orbital(i);
  }

  void choose_surfaces(size_t i) {
    Layer& layer = layers_[i];
    const Volume& own = volume(i);
    const auto typed =
        layer.iso.empty() ? std::vector<TypedLevel>() : typed_levels(text_of(settings_.layers[i], "iso"));
    for (size_t k = 0; k < typed.size(); ++k)
      layer.iso.at(k) =
          typed[k].in_sigma ? own.statistics.mean + typed[k].number * own.statistics.rms : typed[k].number;

    bool surfaces = !layer.iso.empty() || wants_surfaces(i);
    if (i == 0 && !settings_.scene.contains("mode")) {
      const bool is_open = own.has_voxels && is_automatic(0) && !settings_.scene.contains("eye");
      scene_.mode = surfaces ? Mode::iso : is_open ? default_mode(*surveys_[0]) : Mode::composite;
    }
    if (i == 0) surfaces = scene_.mode == Mode::iso;
    if (!surfaces || !layer.iso.empty()) return;
    const auto outline = layer.colour_by && kind(i) == Preset::cloud ? molecular_surface(*surveys_[i]) : std::nullopt;
    const Preset preset = named_preset(settings_.layers[i]).value_or(Preset::automatic);
    layer.iso = outline ? std::vector{*outline} : look_of(preset, *surveys_[i], layer.threshold).levels;
  }

  void choose_transfer(size_t i) {
    Layer& layer = layers_[i];
    const Transfer typed = layer.transfer;
    const auto preset = named_preset(settings_.layers[i]);
    LabelTable table{volume(i).label_names, volume(i).label_colours};
    if (!layer.label_table.empty()) {
      LabelTable from_file = read_label_table(layer.label_table);
      from_file.names.merge(table.names);
      from_file.colours.merge(table.colours);
      table = std::move(from_file);
    }
    layer.label_names.merge(table.names);

    if (!volume(i).has_voxels) {
      layer.transfer.knots = no_voxel_knots();
    } else if (preset == Preset::automatic && layer.blend == Blend::add && kind(i) != Preset::labels &&
               !only_paints(i)) {
      choose_light(i);
    } else if (preset) {
      choose_preset(i, *preset, table.colours);
    } else if (const std::string text = text_of(settings_.layers[i], "transfer");
               transfer_form(text) == TransferForm::file) {
      layer.transfer = read_transfer(text);
    }
    if (given(i, "opacity-length")) layer.transfer.opacity_length = typed.opacity_length;
    if (given(i, "label-colours")) layer.transfer.label_colours = typed.label_colours;
  }

  bool only_paints(size_t i) const { return !layers_[i].visible && painted_by(i); }
  bool has_given_colours(size_t i) const { return layers_[i].colour || !layers_[i].colour_map.empty(); }

  // A ramp from clear to a faint glow, so that the light of all depths adds up.
  void choose_light(size_t i) {
    Layer& layer = layers_[i];
    const Survey* model = surveys_[i];
    glm::dvec2 range = channel_range(*model);
    const bool true_colours = has_true_colours(volume(i));
    if (true_colours) {
      // Red, green and blue keep their proportions only with one range and one opacity length.
      for (size_t j = 0; j < layers_.size(); ++j) {
        const bool is_part = is_same_file(i, j) && !is_alpha_channel(volume(j));
        const auto rank = [](const Survey* of) { return std::pair(of->volume.statistics.max, of->volume.frame); };
        if (is_part && rank(surveys_[j]) > rank(model)) model = surveys_[j];
      }
      const double most = model->volume.statistics.max;
      range = {0, volume(i).type == ScalarType::uint8 && most <= 255 ? 255 : std::max(most, 1.0)};
    }
    const glm::dvec3 colour = channel_colour(volume(i));
    layer.transfer = {{{range.x, {colour, 0}}, {range.y, {colour, 0.1}}}};
    const double length = length_for_depth(layer.transfer, *model, 1);
    layer.transfer.opacity_length = rounded_to_figures(length * unit_length(i), 3);
    if (!given(i, "colour") && !has_given_colours(i)) layer.colour = colour;
    if (!given(i, "range")) layer.range = range;
  }

  // A later layer of measurements. Whole numbers from 0 up are rather a second scan.
  bool is_map(size_t i) const {
    const Volume& own = volume(i);
    if (is_lowest_volume(i) || kind(i) == Preset::labels || kind(i) == Preset::ct) return false;
    if (layers_[i].threshold > 0) return true;
    const bool counts = is_integer(own.type) && own.scale == Scale() && own.statistics.min >= 0;
    const bool unnamed = own.quantity == Quantity::unknown || (own.quantity == Quantity::mri && own.format == "nifti");
    return unnamed && (!counts || layers_[i].range);
  }

  void choose_preset(size_t i, Preset preset, const LabelColours& colours) {
    Layer& layer = layers_[i];
    const Survey& survey = *surveys_[i];
    const bool automatic = preset == Preset::automatic;
    const bool lowest = is_lowest_volume(i);
    if (kind(i) == Preset::labels) preset = Preset::labels;
    Look look = automatic && is_map(i) && !only_paints(i) ? map_look(survey, layer.threshold)
                                                          : look_of(preset, survey, layer.threshold, colours);
    if (automatic && only_paints(i)) {
      const size_t painted = *painted_by(i);
      look.medium = look.ramp = painting_knots(*surveys_[painted], layers_[painted].iso, survey, look);
      layer.transfer = {look.medium, look.opacity_length, look.label_colours};
      return;
    }
    if (automatic && !lowest && (look.preset == Preset::mri || look.preset == Preset::density)) make_hot(look.medium);
    layer.transfer = transfer_of(look, survey, lowest ? scene_.mode : Mode::composite);
    if (i > 0) layer.transfer.opacity_length = rounded_to_figures(look.opacity_length * unit_length(i), 3);
    if (draws_surfaces(scene_, i) && !look.by_sign && !layer.colour_by && !has_given_colours(i)) {
      const double least = std::abs(std::ranges::min(layer.iso, {}, [](double level) { return std::abs(level); }));
      if (automatic && is_enclosed_orbital(i) && least > 0) layer.transfer.knots = lobe_knots(least);
      layer.transfer = with_distinct_levels(layer.transfer, layer.iso, look);
    }
    if (look.by_sign && !given(i, "colour-map") && !has_given_colours(i)) layer.colour_map = signed_colour_map;
    if (!given(i, "grey-slices")) layer.grey_slices = lowest && look.is_scan();
    if (given(i, "window") || !layer.grey_slices || layer.range || has_given_colours(i)) return;
    // In the mode `slice`, the knots are that ramp already.
    if (scene_.mode != Mode::slice) layer.window = window_level(transfer_of(look, survey, Mode::slice));
    const std::optional<WindowLevel>& own = volume(i).window;
    const bool shows_some = own && own->low() < survey.values.high() && own->high() > survey.values.low();
    if (shows_some && (automatic || scene_.mode != Mode::slice)) layer.window = own;
  }

  // Labels that are drawn beside channels or a map, and not only on a scan, must not hide them.
  bool is_guide(size_t i) const {
    const auto is_data = [&](size_t j) {
      return shows_voxels(j) && kind(j) != Preset::labels && (layers_[j].blend == Blend::add || !is_lowest_volume(j));
    };
    return shows_voxels(i) && kind(i) == Preset::labels && find_other(i, is_data);
  }

  void let_others_show(size_t i) {
    Layer& layer = layers_[i];
    if (!is_automatic(i) || !shows_voxels(i) || layers_.size() == 1) return;
    if (draws_surfaces(scene_, i)) {
      const bool encloses = layer.colour_by && find_other(i, [&](size_t j) { return is_enclosed_orbital(j); });
      if (!given(i, "opacity") && (holds_model(i) || encloses)) layer.opacity = encloses ? 0.45 : 0.3;
      if (!given(i, "opacity") && is_enclosed_orbital(i)) layer.opacity = 0.6;
      return;
    }
    if (layer.blend == Blend::add) return;
    double length = 0;
    if (is_guide(i)) {
      if (!given(i, "label-style")) layer.label_style = LabelStyle::outline;
      // Light that is added has nothing to spare.
      const bool dims_light = find_other(i, [&](size_t j) { return layers_[j].blend == Blend::add; }).has_value();
      Transfer seen = layer.transfer;
      if (layer.only_label) {
        const auto label = static_cast<double>(*layer.only_label);
        seen.knots = {{label - 1}, {label, seen.at(label)}, {label + 1}};
      }
      length = length_for_depth(seen, *surveys_[i], dims_light ? 0.5 : 1.5);
    } else if (is_lowest_volume(i) && find_other(i, [&](size_t j) { return layers_[j].visible; })) {
      const bool shares_the_veil = find_other(i, [&](size_t j) { return is_guide(j); }).has_value();
      length = see_through_length(layer.transfer, *surveys_[i]) * (shares_the_veil ? 3 : 1);
    }
    length *= unit_length(i);
    if (!given(i, "opacity-length") && length > layer.transfer.opacity_length)
      layer.transfer.opacity_length = rounded_to_figures(length, 3);
  }

  Scene& scene_;
  std::vector<Layer>& layers_;
  const Settings& settings_;
  const std::vector<const Survey*>& surveys_;
};

}  // namespace

bool has_automatic_transfer(const SettingMap& layer) { return named_preset(layer) == Preset::automatic; }

std::optional<Filter> named_filter(const SettingMap& layer) {
  if (!layer.contains("filter")) return std::nullopt;
  const auto filter = parse_name<Filter>(trim(text_of(layer, "filter")), "filter");
  return filter == Filter::automatic ? std::nullopt : std::optional(filter);
}

void choose_layers(Scene& scene, const Settings& settings, const std::vector<const Survey*>& surveys) {
  LayerChooser(scene, settings, surveys).choose();
}

}  // namespace splinecast
