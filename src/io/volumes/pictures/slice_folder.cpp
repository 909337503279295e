// A folder of pictures, or of whole stacks, as one stack.
#include "base/numbers.h"
#include "base/text.h"
#include "io/input_limits.h"
#include "io/volumes/pictures/file_names.h"

namespace splinecast::io {
namespace {

// `wanted` may be a pattern, or a part of the names. If no name has it, it is left for the files themselves to use.
std::vector<NameSet> find_name_sets(const std::filesystem::path& folder, std::string_view extensions,
                                    std::string& wanted) {
  auto paths = list_files(folder);
  std::erase_if(paths, [&](const auto& path) { return !has_extension(path, extensions); });
  if (paths.empty()) fail("the folder holds no files that end in {}", extensions);
  auto sets = group_by_pattern(paths);
  if (wanted.empty() || parse_integer(wanted)) return sets;

  const std::string plain = lowercase(wanted);
  if (const auto set = std::ranges::find(sets, plain, &NameSet::pattern); set != sets.end()) {
    paths = set->paths;
  } else {
    std::erase_if(paths, [&](const auto& path) { return plain_name(path).find(plain) == std::string::npos; });
  }
  if (paths.empty()) return sets;
  wanted.clear();
  return group_by_pattern(paths);
}

std::string contents_text(const PictureStack& stack) {
  std::string text = stack.shape.text();
  if (stack.pictures.size() > 1)
    text += fmt::format(" in {} slices of {} pages", stack.slices(), stack.pictures.size());
  return text;
}

bool are_alike(const PictureStack& one, const PictureStack& other) {
  const auto place = [](const StackAxis& axis) { return std::tuple(axis.letter, axis.count, axis.stride); };
  return one.shape == other.shape && one.pictures.size() == other.pictures.size() &&
         std::ranges::equal(one.axes, other.axes, {}, place, place);
}

}  // namespace

PictureStack describe_picture_folder(const Request& request, const PictureFormat& format) {
  ReadOptions options = request.options;
  std::vector<NameSet> sets = find_name_sets(request.path, format.extensions, options.series);
  const auto describe = [&](const std::filesystem::path& path) {
    return with_context(excerpt(path.filename().string()), [&] { return format.describe({path, options, {}}); });
  };
  const std::filesystem::path model = sets[0].paths[0];
  PictureStack stack = describe(model);
  if (stack.places_other_files) return stack;

  stack.content.reset();
  FileOrder order = order_by_names(std::move(sets));
  const size_t each = stack.pictures.size();
  if (order.paths.size() > max_files / each) fail("the pictures pass the limit of {}", max_files);
  std::vector<Picture> pictures(order.paths.size() * each);
  std::vector<std::vector<std::filesystem::path>> companions(order.paths.size());
  parallel_steps(order.paths.size(), request.progress, [&](size_t file) {
    const PictureStack part = order.paths[file] == model ? stack : describe(order.paths[file]);
    if (!are_alike(part, stack) || part.places_other_files) {
      fail("{} is {}, but {} is {}", excerpt(order.paths[file].filename().string()), contents_text(part),
           excerpt(model.filename().string()), contents_text(stack));
    }
    std::ranges::transform(part.pictures, &pictures[file * each], [&](Picture picture) {
      if (picture.file == 0) picture.file = static_cast<int>(file);
      return picture;
    });
    companions[file].assign(part.info.files.begin() + 1, part.info.files.end());
  });
  stack.pictures = std::move(pictures);
  stack.info.files = std::move(order.paths);
  for (const auto& paths : companions) stack.info.files.insert(stack.info.files.end(), paths.begin(), paths.end());

  const bool are_stacks = stack.slices() > 1;
  for (StackAxis& axis : order.axes) {
    if (axis.count == 1) continue;
    if (axis.letter == 'Z' && are_stacks) {
      axis.letter = 'T';
      stack.info.warnings.push_back(fmt::format("the {} files are whole stacks, and are taken as times", axis.count));
    } else if (axis.letter == 'Z' && metres_per(stack.info.unit) && stack.info.spacing().z == 1) {
      stack.info.warnings.emplace_back(unknown_slice_step);
    }
    axis.stride *= static_cast<int64_t>(each);
    stack.axes.push_back(std::move(axis));
  }
  stack.info.warnings.insert(stack.info.warnings.end(), order.warnings.begin(), order.warnings.end());
  return stack;
}

}  // namespace splinecast::io
