#include "io/volumes/zarr/image_choice.h"

#include <set>

#include "base/numbers.h"
#include "base/text.h"
#include "io/input_limits.h"

namespace splinecast::io::zarr {
namespace {

using Keys = std::vector<std::string>;

bool is_image(const Node& node) { return !node.array.is_null() || !node.ome("multiscales").is_null(); }

// Each item is a path, or an object with one.
Keys listed_keys(const Node& group, const Json& list) {
  Keys keys;
  for (const Json& item : list.is_array() ? list : Json::array())
    keys.push_back(key_within(group.key, item.is_string() ? item.get<std::string>() : text_in(item, "path")));
  std::erase(keys, group.key);
  return keys;
}

// What a group that is no image holds: a plate's wells, a well's fields, labels, bioformats2raw's series or folders.
Keys members_of(Hierarchy& nodes, const Node& group) {
  for (const Json* list :
       {&member(group.ome("plate"), "wells"), &member(group.ome("well"), "images"), &group.ome("labels")}) {
    if (Keys keys = listed_keys(group, *list); !keys.empty()) return keys;
  }
  if (group.ome("bioformats2raw.layout").is_null()) return nodes.children(group.key);
  const Node* notes = nodes.find(key_within(group.key, "OME"));
  Keys keys = notes ? listed_keys(group, notes->ome("series")) : Keys();
  if (!keys.empty()) return keys;
  while (const Node* next = nodes.find(key_within(group.key, std::to_string(keys.size())))) keys.push_back(next->key);
  return keys;
}

// Stops at `most`, since each may cost a request.
void find_images(Hierarchy& nodes, const Node& node, size_t most, int depth, std::vector<const Node*>& images) {
  if (std::ranges::count(images, &node) > 0) return;
  if (is_image(node)) return images.push_back(&node);
  if (depth == max_folder_depth) return;
  Keys keys = members_of(nodes, node);
  std::set<std::string> seen;
  for (const std::string& key : keys) {
    if (images.size() >= most) return;
    if (const Node* child = seen.insert(key).second ? nodes.find(key) : nullptr)
      find_images(nodes, *child, most, depth + 1, images);
  }
}

constexpr size_t most_listed = 8;

std::string listing(const Keys& keys) {
  std::string text;
  for (size_t i = 0; i < std::min(keys.size(), most_listed); ++i) text += (i > 0 ? ", " : "") + excerpt(keys[i]);
  return keys.size() > most_listed ? text + " and more" : text;
}

// The images in or at `top`, and what each is called: its path, or its name where a group has several.
std::pair<std::vector<Image>, Keys> images_in(Hierarchy& nodes, const Node& top, size_t most) {
  std::vector<const Node*> found;
  find_images(nodes, top, most, 0, found);
  std::vector<Image> images;
  Keys names;
  for (const Node* node : found) {
    const Json& all = node->ome("multiscales");
    if (!node->array.is_null()) {
      images.push_back({node});
      names.push_back(node->key);
      continue;
    }
    if (!all.is_array() || all.empty()) fail("\"multiscales\" lists no image");
    for (const Json& multiscale : all) {
      images.push_back({node, &multiscale});
      names.push_back(all.size() > 1 || node->key.empty() ? text_in(multiscale, "name") : node->key);
    }
  }
  if (images.empty()) fail("the group lists no image or array; --series names one by its path in the store");
  return {images, names};
}

Image image_called(Hierarchy& nodes, const std::string& series) {
  const auto [images, names] = images_in(nodes, nodes.at(""), max_zarr_nodes);
  // bioformats2raw calls its images 0, 1 and so on, which a count from 1 would be mistaken for.
  const auto number = parse_integer(names[0]) ? std::nullopt : parse_integer(series);
  if (number && *number >= 1 && *number <= std::ssize(images)) return images[*number - 1];
  for (const Image& image : images) {
    if (image.multiscale && lowercase(text_in(*image.multiscale, "name")) == lowercase(series)) return image;
  }
  if (const Node* labels = nodes.find(key_within(images[0].node->key, "labels/" + series)))
    return images_in(nodes, *labels, 1).first[0];
  fail("no image matches {}; the store has {}", excerpt(series), listing(names));
}

}  // namespace

Image choose_image(Hierarchy& nodes, const std::string& series, std::vector<std::string>& warnings) {
  const std::string path = key_within("", std::string_view(series).substr(series.starts_with('/') ? 1 : 0));
  const Node* top = nodes.find(path);
  // The arrays within an image are its levels, and are often called 0, 1 and so on.
  if (!top || (parse_integer(path) && is_image(nodes.at("")))) return image_called(nodes, path);
  const auto [images, names] = images_in(nodes, *top, most_listed + 1);
  if (images.size() > 1)
    warnings.push_back(fmt::format("the first of {} is read; --series picks another", listing(names)));
  const Node* labels = images[0].multiscale ? nodes.find(key_within(images[0].node->key, "labels")) : nullptr;
  if (const Keys keys = labels ? listed_keys(*labels, labels->ome("labels")) : Keys(); !keys.empty() && series.empty())
    warnings.push_back(fmt::format("the store also has labels, which --series picks: {}", listing(keys)));
  return images[0];
}

}  // namespace splinecast::io::zarr
