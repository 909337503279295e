// What the two halves of the table of settings share.
#pragma once

#include "scene/setting_values.h"

namespace splinecast::setting_values {

template <typename Enum>
std::string choices() {
  return joined(names_of(Enum{}), "|");
}

class TableBuilder {
 public:
  std::vector<Setting> rows;
  Setting::Group group = Setting::Group::input;  // of the rows that follow

  // `field` takes a Setup and a layer's index, as the macros below do.
  template <typename Field>
  Setting& add(std::string_view key, std::string_view form, Field field, std::string help, Limits limits = {}) {
    return rows.emplace_back(Setting{
        std::string(key), group, false, std::string(form), std::move(help), limits.low, limits.high,
        [=](Setup& setup, size_t layer, std::string_view text) { read_value(text, limits, field(setup, layer)); },
        [field](const Setup& setup, size_t layer) { return json_of(field(setup, layer)); }});
  }

  // For what is used up when the files are opened, so that no scene holds it. `Value` is what its text must be.
  template <typename Value>
  Setting& add_unsaved(std::string_view key, std::string_view form, const std::string& help) {
    return rows.emplace_back(Setting{.key = std::string(key),
                                     .group = group,
                                     .form = std::string(form),
                                     .help = help,
                                     .read =
                                         [](Setup& /*setup*/, size_t /*layer*/, std::string_view text) {
                                           Value value{};
                                           read_value(text, {}, value);
                                         },
                                     .write = [](const Setup& /*setup*/, size_t /*layer*/) { return Json(); }});
  }

  template <typename Field>
  Setting& add_for_layer(std::string_view key, std::string_view form, Field field, std::string help,
                         Limits limits = {}) {
    Setting& row = add(key, form, field, std::move(help), limits);
    row.per_layer = true;
    return row;
  }
};

#define SCENE_FIELD(path) ([](auto& setup, size_t /*layer*/) -> auto& { return setup.scene.path; })
#define DEVICE_FIELD(member) ([](auto& setup, size_t /*layer*/) -> auto& { return setup.device.member; })
#define MOVIE_FIELD(member) ([](auto& setup, size_t /*layer*/) -> auto& { return setup.movie.member; })
#define LAYER_FIELD(path) ([](auto& setup, size_t layer) -> auto& { return setup.scene.layers[layer].path; })

// In layer_rows.cpp.
void add_input_settings(TableBuilder& table);
void add_layer_settings(TableBuilder& table);

}  // namespace splinecast::setting_values
