#include "io/volumes/pictures/file_names.h"

#include <map>
#include <set>
#include <span>

#include "base/numbers.h"
#include "base/text.h"

namespace splinecast::io {
namespace {

// Numbers with dots between them are one field, as in a decimal or a UID.
struct NameField {
  std::string before;  // the text since the last field
  std::vector<double> numbers;
};

struct ParsedName {
  std::string pattern;
  std::vector<NameField> fields;
};

ParsedName split_file_name(const std::filesystem::path& path) {
  std::string name = plain_name(path);
  name.erase(std::min(name.rfind('.'), name.size()));
  std::ranges::replace(name, '#', '+');  // in a pattern it stands for a number
  ParsedName parsed;
  for (auto at = name.begin(); at != name.end();) {
    const auto digits = std::find_if(at, name.end(), is_digit);
    const std::string text(at, digits);
    at = std::find_if_not(digits, name.end(), is_digit);
    if (digits == at) return {parsed.pattern + text, parsed.fields};
    if (text != "." || parsed.fields.empty()) {
      parsed.pattern += text + '#';
      parsed.fields.push_back({text});
    }
    parsed.fields.back().numbers.push_back(parse_number(std::string(digits, at)).value_or(0));
  }
  return parsed;
}

// The axis that the word before a number names: Z, C, T, P for positions and tiles, or 0. A single letter counts only
// right before the number, since `sample_c_001` names a sample.
char axis_letter(std::string_view before) {
  constexpr std::pair<char, std::string_view> words[] = {{'Z', "z slice plane section"},
                                                         {'C', "c ch chan channel w wave wavelength"},
                                                         {'T', "t tp tm tl time timepoint cycle"},
                                                         {'P', "pos position tile xy"}};
  const bool parted = !before.empty() && std::string_view("_-= ").find(before.back()) != std::string_view::npos;
  before.remove_suffix(parted ? 1 : 0);
  const std::string_view word = before.substr(before.find_last_not_of("abcdefghijklmnopqrstuvwxyz") + 1);
  for (const auto& [letter, known] : words) {
    if (std::ranges::count(split_words(known), word) > 0 && (!parted || word.size() > 1 || letter == 'Z'))
      return letter;
  }
  return 0;
}

std::string quoted_name(const std::filesystem::path& path) { return excerpt(path.filename().string()); }

// The files of one set, as a table of their fields.
class NameTable {
 public:
  explicit NameTable(const NameSet& set) {
    for (const auto& path : set.paths) names_.push_back(set.pattern.empty() ? ParsedName() : split_file_name(path));
    for (size_t field = 0; field < names_[0].fields.size(); ++field) {
      const auto differs = [&](const ParsedName& name) { return name.fields[field].numbers != at(0, field); };
      if (std::ranges::any_of(names_, differs)) letters_[field] = axis_letter(names_[0].fields[field].before);
    }
    for (const char letter : {'\0', 'Z'}) {
      for (const auto& [field, its_letter] : letters_) {
        if (its_letter == letter) slice_field_ = field;
      }
    }
  }

  // The files' numbers in the order of `axes`, or none where they make no full grid. Fields with no telling word are
  // axes of their own with `strict`, and otherwise count slices together, as the parts of a time stamp do.
  std::vector<size_t> arrange(bool strict, std::vector<StackAxis>& axes) const {
    std::vector<size_t> fields;  // of the axes, slowest first
    for (const auto& [field, letter] : letters_) {
      if (field != slice_field_ && (strict || (letter != 0 && letter != 'Z'))) fields.push_back(field);
    }
    std::map<std::vector<std::vector<double>>, std::vector<size_t>> stacks;
    for (size_t file = 0; file < names_.size(); ++file) {
      std::vector<std::vector<double>> place;
      place.reserve(fields.size());
      for (const size_t field : fields) place.push_back(at(file, field));
      stacks[place].push_back(file);
    }

    const bool counts_slices = slice_field_ && (strict || letters_.at(*slice_field_) == 'Z');
    const auto slice_of = [&](size_t file) { return counts_slices ? at(file, *slice_field_) : std::vector<double>(); };
    std::vector<size_t> order;
    const std::vector<size_t>& first = stacks.begin()->second;
    for (auto& [place, files] : stacks) {
      std::ranges::stable_sort(files, {}, slice_of);
      if (!std::ranges::equal(files, first, {}, slice_of, slice_of)) return {};
      if (counts_slices && std::ranges::adjacent_find(files, {}, slice_of) != files.end()) return {};
      order.insert(order.end(), files.begin(), files.end());
    }

    axes = {{.letter = 'Z', .count = std::ssize(first), .stride = 1}};
    int64_t stride = std::ssize(first);
    for (auto field = fields.rbegin(); field != fields.rend(); ++field) {
      std::set<std::vector<double>> values;
      for (size_t file = 0; file < names_.size(); ++file) values.insert(at(file, *field));
      const char letter = letters_.at(*field);
      const StackAxis axis{
          .letter = letter == 'C' || letter == 'T' ? letter : 'P', .count = std::ssize(values), .stride = stride};
      // Frames come in the order of the names, so a field after that of the slices runs faster.
      axes.insert(slice_field_ && *field > *slice_field_ ? axes.end() - 1 : axes.end(), axis);
      stride *= axis.count;
      if (stride > std::ssize(names_)) return {};
    }
    // One number that runs through all files is no axis.
    return strict && slice_field_ && first.size() == 1 ? std::vector<size_t>() : order;
  }

  // Where the numbers of a stack's files are not evenly spaced, the first file after the widest gap; else 0.
  size_t find_jump(std::span<const size_t> files) const {
    std::vector<double> steps;
    for (size_t i = 1; slice_field_ && i < files.size(); ++i) {
      const auto &before = at(files[i - 1], *slice_field_), &after = at(files[i], *slice_field_);
      if (!std::ranges::equal(before.begin(), before.end() - 1, after.begin(), after.end() - 1)) return 0;
      steps.push_back(std::abs(after.back() - before.back()));
    }
    if (std::ranges::adjacent_find(steps, std::not_equal_to()) == steps.end()) return 0;
    return std::ranges::max_element(steps) - steps.begin() + 1;
  }

 private:
  const std::vector<double>& at(size_t file, size_t field) const { return names_[file].fields[field].numbers; }

  std::vector<ParsedName> names_;
  std::map<size_t, char> letters_;     // of the fields that vary
  std::optional<size_t> slice_field_;  // the last that is named so, or else the last with no telling word
};

FileOrder order_one_set(const NameSet& set) {
  const NameTable table(set);
  FileOrder order;
  std::vector<size_t> files = table.arrange(true, order.axes);
  if (files.empty()) files = table.arrange(false, order.axes);
  if (files.empty()) {
    fail(
        "the names of the {} files {} count slices, channels, times or tiles, and make no full grid of them: some are "
        "missing",
        set.paths.size(), excerpt(set.pattern));
  }
  for (const size_t file : files) order.paths.push_back(set.paths[file]);

  const int64_t slices = std::ranges::find(order.axes, 'Z', &StackAxis::letter)->count;
  if (const size_t jump = table.find_jump(std::span(files).first(slices)); jump > 0) {
    order.warnings.push_back(fmt::format("the numbers jump from {} to {}; the files are stacked with no gap",
                                         quoted_name(order.paths[jump - 1]), quoted_name(order.paths[jump])));
  }
  if (std::ranges::count(order.axes, 'P', &StackAxis::letter) > 0)
    order.warnings.push_back(
        fmt::format("the names {} count tiles, positions or separate stacks; each is a frame", excerpt(set.pattern)));
  return order;
}

// The part of each pattern that the others do not share, in whole words.
std::vector<std::string> distinct_parts(const std::vector<NameSet>& sets) {
  constexpr std::string_view separators = "_-. #";
  std::vector<std::vector<std::string_view>> words;
  words.reserve(sets.size());
  for (const NameSet& set : sets) words.push_back(split_words(set.pattern, separators));
  const auto is_shared = [&](std::string_view word) {
    return std::ranges::all_of(words, [&](const auto& others) { return std::ranges::count(others, word) > 0; });
  };
  std::vector<std::string> parts;
  for (auto own : words) {
    std::erase_if(own, is_shared);
    parts.push_back(own.empty() ? std::to_string(parts.size()) : printable(joined(own, " ")));
  }
  return parts;
}

}  // namespace

std::vector<NameSet> group_by_pattern(const std::vector<std::filesystem::path>& paths) {
  std::map<std::string, NameSet> by_pattern;
  for (const auto& path : paths) by_pattern[split_file_name(path).pattern].paths.push_back(path);
  std::vector<NameSet> sets;
  sets.reserve(by_pattern.size());
  for (auto& [pattern, set] : by_pattern) sets.push_back({pattern, std::move(set.paths)});
  std::ranges::stable_sort(sets, std::greater(), [](const NameSet& set) { return set.paths.size(); });
  if (sets[0].paths.size() == 1) return {{"", paths}};
  return sets;
}

FileOrder order_by_names(std::vector<NameSet> sets) {
  FileOrder order = order_one_set(sets[0]);
  const size_t count = sets[0].paths.size();
  const auto small = std::find_if(sets.begin() + 1, sets.end(), [&](const NameSet& set) {
    return set.paths.size() == 1 || 4 * set.paths.size() <= count;
  });
  if (small != sets.end()) {
    size_t files = 0;
    for (auto set = small; set != sets.end(); ++set) files += set->paths.size();
    const std::string others = files > 1 ? fmt::format(" and {} more are", files - 1) : " is";
    order.warnings.push_back(fmt::format("{}{} not named like the slices, {}, and left out",
                                         quoted_name(small->paths[0]), others, excerpt(sets[0].pattern)));
    sets.erase(small, sets.end());
  }

  // Sets that are numbered alike, such as DAPI_# and GFP_#, are channels.
  const auto numbers_of = [](const std::filesystem::path& path) {
    const auto fields = split_file_name(path).fields;
    return fields.empty() ? std::vector<double>() : fields.back().numbers;
  };
  for (size_t i = 1; i < sets.size(); ++i) {
    const FileOrder other = order_one_set(sets[i]);
    if (!std::ranges::equal(other.paths, std::span(order.paths).first(count), {}, numbers_of, numbers_of)) {
      fail(
          "the folder holds several stacks, such as {} files {} and {} files {}; pick one by giving --series that "
          "pattern",
          count, excerpt(sets[0].pattern), sets[i].paths.size(), excerpt(sets[i].pattern));
    }
    order.paths.insert(order.paths.end(), other.paths.begin(), other.paths.end());
  }
  if (sets.size() > 1)
    order.axes.push_back({'C', std::ssize(sets), distinct_parts(sets), 0, static_cast<int64_t>(count)});
  return order;
}

}  // namespace splinecast::io
