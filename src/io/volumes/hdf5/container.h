// An HDF5 file's groups and attributes.
#pragma once

#include <vector>

#include "io/volumes/hdf5/library.h"
#include "platform/file.h"

namespace splinecast::io::hdf5 {

bool has_signature(std::string_view head);
// Whether an HDF5 file is laid out as Imaris does. Its first bytes need not tell.
bool is_imaris(const std::filesystem::path& path);

// No link that it follows leads to another file.
class Container {
 public:
  explicit Container(const std::filesystem::path& path);

  // A group or a data set. Fails where there is none.
  Id open(const std::string& path) const;
  // The same, but gives no identifier where there is none.
  Id find(const std::string& path) const { return Id(attempt(H5Oopen, root_, path.c_str(), access_)); }
  // Even one that leads nowhere, or to another file.
  bool has_link(const std::string& path) const { return attempt(H5Lexists, root_, path.c_str(), access_) > 0; }
  // The paths of the first `max_hdf5_objects` objects, each group's in the order of their names.
  std::vector<std::string> list() const;

  const File file;

 private:
  Id root_;
  Id access_;
};

// An attribute's strings. None where it or the object is absent, or it holds something else.
std::vector<std::string> texts_of(const Id& object, const std::string& name);
// The same as one, since Imaris writes a text as an array of letters.
std::string text_of(const Id& object, const std::string& name);
// An attribute's numbers, or those that its text spells. None where it or the object is absent.
std::vector<double> numbers_of(const Id& object, const std::string& name);

}  // namespace splinecast::io::hdf5
