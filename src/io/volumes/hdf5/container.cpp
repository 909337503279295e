#include "io/volumes/hdf5/container.h"

#include <cstring>

#include "base/numbers.h"
#include "base/text.h"
#include "io/input_limits.h"
#include "io/streams/compression.h"

namespace splinecast::io::hdf5 {
namespace {

hid_t open_root(const std::filesystem::path& path) {
  if (!open_stream(path).file()) fail("an HDF5 file cannot be read within gzip or bzip2; unpack it first");
  return call(H5Fopen, path.string().c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
}

struct Attribute {
  Attribute(const Id& object, const std::string& name)
      : id(object.exists() && call(H5Aexists, object, name.c_str()) ? call(H5Aopen, object, name.c_str(), H5P_DEFAULT)
                                                                    : H5I_INVALID_HID),
        type(id.exists() ? call(H5Aget_type, id) : H5I_INVALID_HID) {
    if (!id.exists()) return;
    kind = call(H5Tget_class, type);
    count = call(H5Sget_simple_extent_npoints, Id(call(H5Aget_space, id)));
    width = attempt(H5Tget_size, type);
    if (width == 0 || count > max_line_bytes / width) fail("the attribute {} is too long", name);
  }

  Id id;
  Id type;
  H5T_class_t kind = H5T_NO_CLASS;
  size_t count = 0;
  size_t width = 0;
};

}  // namespace

// MATLAB and others put a block of their own first.
bool has_signature(std::string_view head) {
  return std::ranges::any_of(std::array<size_t, 4>{0, 512, 1024, 2048}, [&](size_t offset) {
    return offset < head.size() && head.substr(offset).starts_with("\x89HDF\r\n\x1a\n");
  });
}

bool is_imaris(const std::filesystem::path& path) {
  const auto look = [&] { return Container(path).has_link("DataSet/ResolutionLevel 0"); };
  rehearse(look);
  return look();
}

Container::Container(const std::filesystem::path& path)
    : file(path), root_(open_root(path)), access_(call(H5Pcreate, H5P_LINK_ACCESS)) {
  const auto refuse = [](const char*, const char*, const char*, const char*, unsigned*, hid_t, void*) -> herr_t {
    H5Epush2(H5E_DEFAULT, "", "", 0, H5E_ERR_CLS, H5E_LINK, H5E_TRAVERSE,
             "it is a link to another file, which is not followed; open that file itself");
    return -1;
  };
  call(H5Pset_elink_cb, access_, refuse, nullptr);
}

Id Container::open(const std::string& path) const { return Id(call(H5Oopen, root_, path.c_str(), access_)); }

std::vector<std::string> Container::list() const {
  const auto add = [](hid_t /*group*/, const char* path, const H5L_info_t* link, void* data) -> herr_t {
    auto& paths = *static_cast<std::vector<std::string>*>(data);
    if (link->type == H5L_TYPE_HARD) paths.emplace_back(path);
    constexpr size_t longest_path = 1024;  // the library recurses into groups
    return paths.size() == max_hdf5_objects || std::strlen(path) > longest_path ? 1 : 0;
  };
  std::vector<std::string> paths;
  call(H5Lvisit, root_, H5_INDEX_NAME, H5_ITER_INC, add, &paths);
  return paths;
}

std::vector<std::string> texts_of(const Id& object, const std::string& name) {
  const Attribute attribute(object, name);
  std::vector<std::string> texts;
  if (attribute.kind != H5T_STRING || attribute.count == 0) return texts;
  if (call(H5Tis_variable_str, attribute.type)) {
    std::vector<char*> pointers(attribute.count);
    call(H5Aread, attribute.id, attribute.type, pointers.data());
    for (char* text : pointers) {
      texts.emplace_back(text ? text : "");
      attempt(H5free_memory, text);
    }
  } else {
    std::string bytes(attribute.count * attribute.width, '\0');
    call(H5Aread, attribute.id, attribute.type, bytes.data());
    for (size_t at = 0; at < bytes.size(); at += attribute.width)
      texts.emplace_back(&bytes[at], strnlen(&bytes[at], attribute.width));
  }
  return texts;
}

std::string text_of(const Id& object, const std::string& name) {
  std::string whole;
  for (const std::string& text : texts_of(object, name)) whole += text;
  return whole;
}

std::vector<double> numbers_of(const Id& object, const std::string& name) {
  const Attribute attribute(object, name);
  std::vector<double> numbers;
  if ((attribute.kind == H5T_INTEGER || attribute.kind == H5T_FLOAT) && attribute.count > 0) {
    numbers.resize(attribute.count);
    call(H5Aread, attribute.id, H5T_NATIVE_DOUBLE, numbers.data());
  }
  const std::string text = text_of(object, name);
  for (const std::string_view word : split_words(text)) {
    const auto number = parse_number(word, word.find(',') == word.npos ? '.' : ',');
    if (!number) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

}  // namespace splinecast::io::hdf5
