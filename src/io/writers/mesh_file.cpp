#include "io/writers/mesh_file.h"

#include <fmt/compile.h>

#include <glm/geometric.hpp>

#include "base/text.h"
#include "platform/atomic_file.h"
#include "platform/parallel.h"

namespace splinecast::io {
namespace {

static_assert(std::endian::native == std::endian::little);

template <typename Value>
void append_bytes(std::string& bytes, const Value& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

// `append(bytes, item)` runs on all cores.
template <typename Item, typename Append>
void write_each(AtomicFile& file, const LargeVector<Item>& items, const Progress& progress, const Append& append) {
  constexpr size_t piece_items = 1 << 14;
  std::vector<std::string> pieces(4 * static_cast<size_t>(usable_cores()));
  for (size_t first = 0; first < items.size(); first += pieces.size() * piece_items) {
    progress(static_cast<double>(first) / static_cast<double>(items.size()));
    for (std::string& piece : pieces) piece.clear();
    parallel_for(std::min(items.size() - first, pieces.size() * piece_items), piece_items,
                 [&](size_t begin, size_t end) {
                   std::string bytes = std::move(pieces[begin / piece_items]);
                   for (size_t i = begin; i < end; ++i) append(bytes, items[first + i]);
                   pieces[begin / piece_items] = std::move(bytes);
                 });
    for (const std::string& piece : pieces) file.write(piece);
  }
}

// 3D Slicer looks for SPACE, and without it takes a mesh to be in LPS.
std::string description_of(const Mesh& mesh) {
  return fmt::format("Splinecast surface. {}UNIT={}",
                     mesh.space == Space::none ? "" : fmt::format("SPACE={} ", name(mesh.space)), printable(mesh.unit));
}

void write_stl(AtomicFile& file, const Mesh& mesh, const Progress& progress) {
  std::string header = description_of(mesh);
  header.resize(80, ' ');
  append_bytes(header, static_cast<uint32_t>(mesh.triangles.size()));
  file.write(header);
  write_each(file, mesh.triangles, progress, [&](std::string& bytes, glm::uvec3 corners) {
    const glm::vec3 a = mesh.vertices[corners.x].position, b = mesh.vertices[corners.y].position,
                    c = mesh.vertices[corners.z].position;
    const glm::dvec3 across = glm::cross(glm::dvec3(b - a), glm::dvec3(c - a));
    const glm::vec3 normal =
        across == glm::dvec3(0) ? mesh.vertices[corners.x].normal : glm::vec3(glm::normalize(across));
    append_bytes(bytes, std::array{normal, a, b, c});
    append_bytes(bytes, uint16_t{0});
  });
}

void write_ply(AtomicFile& file, const Mesh& mesh, const Progress& progress) {
  std::string header = fmt::format("ply\nformat binary_little_endian 1.0\ncomment {}\nelement vertex {}\n",
                                   description_of(mesh), mesh.vertices.size());
  for (const char* property : {"x", "y", "z", "nx", "ny", "nz"}) header += fmt::format("property float {}\n", property);
  file.write(header + fmt::format("element face {}\nproperty list uchar int vertex_indices\nend_header\n",
                                  mesh.triangles.size()));
  file.write({reinterpret_cast<const char*>(mesh.vertices.data()), mesh.vertices.size() * sizeof(Mesh::Vertex)});
  write_each(file, mesh.triangles, progress.part(0.5, 1), [](std::string& bytes, glm::uvec3 corners) {
    bytes.push_back(3);
    append_bytes(bytes, corners);
  });
}

void write_obj(AtomicFile& file, const Mesh& mesh, const Progress& progress) {
  file.write("# " + description_of(mesh) + "\n");
  write_each(file, mesh.vertices, progress.part(0, 0.6), [](std::string& text, const Mesh::Vertex& vertex) {
    const auto& [p, n] = vertex;
    text += fmt::format(FMT_COMPILE("v {} {} {}\nvn {} {} {}\n"), p.x, p.y, p.z, n.x, n.y, n.z);
  });
  write_each(file, mesh.triangles, progress.part(0.6, 1), [](std::string& text, glm::uvec3 corners) {
    text += fmt::format(FMT_COMPILE("f {0}//{0} {1}//{1} {2}//{2}\n"), corners.x + 1, corners.y + 1, corners.z + 1);
  });
}

constexpr std::string_view mesh_extensions[] = {".stl", ".ply", ".obj"};

}  // namespace

bool is_mesh_name(const std::string& name) {
  return find_name(mesh_extensions, std::filesystem::path(name).extension().string()).has_value();
}

void write_mesh(const std::filesystem::path& path, const Mesh& mesh, const Progress& progress) {
  constexpr std::array writers{write_stl, write_ply, write_obj};
  AtomicFile file(path);
  writers[find_name(mesh_extensions, path.extension().string()).value()](file, mesh, progress);
  progress(1);
  file.commit();
}

}  // namespace splinecast::io
