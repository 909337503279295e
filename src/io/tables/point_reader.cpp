#include "io/tables/point_reader.h"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "base/words.h"
#include "io/npy.h"
#include "io/streams/compression.h"
#include "io/tables/point_array.h"
#include "io/tables/point_space.h"
#include "io/tables/point_text.h"
#include "platform/file_guard.h"
#include "platform/native_file.h"

namespace splinecast::io {
namespace {

constexpr size_t batch_rows = 1 << 16;

Stream pipe_stream(const std::shared_ptr<std::FILE>& pipe, const Progress& progress) {
  const auto pull = [pipe, progress](char* bytes, size_t count) {
    const size_t got = std::fread(bytes, 1, count, pipe.get());
    const int cause = errno;
    progress(-1);  // Ctrl+C ends the read, and is noticed here
    if (std::ferror(pipe.get()) != 0) fail("cannot read: {}", std::generic_category().message(cause));
    return got;
  };
  constexpr uint64_t endless = uint64_t{1} << 42;
  Stream stream(Stream::Decoder{pull, endless});
  return is_compressed(stream) ? decompress(std::move(stream)) : std::move(stream);
}

Stream table_stream(const std::string& path, const Progress& progress) {
  declare_input(path == "-" ? "/dev/stdin" : path);
  if (path == "-" || path == "/dev/stdin") return pipe_stream({stdin, [](std::FILE*) {}}, progress);
  if (std::error_code error; !std::filesystem::is_fifo(path, error)) return open_stream(path, progress);
  std::FILE* pipe = open_as_stream(path);
  if (pipe == nullptr) fail("cannot open: {}", std::generic_category().message(errno));
  return pipe_stream({pipe, [](std::FILE* file) { std::fclose(file); }}, progress);
}

}  // namespace

std::string table_name(const std::string& path) { return path == "-" ? "standard input" : path; }

std::vector<std::string> read_point_table(const std::string& path, TableKind kind, const GridInfo& grid,
                                          const BatchReceiver& receive, const Progress& progress, ExtraColumns extra) {
  const auto named = [&](const auto& step) { return about(table_name(path), step); };
  Stream stream = named([&] { return table_stream(path, progress); });
  std::optional<PointArray> array;
  std::optional<PointText> text;
  named([&] {
    has_npy_signature(stream.peek(8)) ? void(array.emplace(stream, kind)) : void(text.emplace(stream, kind, extra));
  });

  const TableColumns& columns = array ? array->columns() : text->columns();
  std::vector<std::string> warnings;
  const glm::dmat4 matrix = named([&] { return world_from_table(kind, columns, grid, warnings); });

  bool any = false;
  for (PointBatch batch{.fields = columns.fields};; any = true) {
    named([&] { array ? array->read(batch, batch_rows) : text->read(batch, batch_rows); });
    if (batch.places.empty()) break;
    transform_rows(kind, matrix, batch.numbers, batch.fields.size());
    receive(batch);
  }
  warnings.insert(warnings.begin(), columns.warnings.begin(), columns.warnings.end());
  if (!any) warnings.emplace_back("the table has no rows");
  for (std::string& warning : warnings) warning = fmt::format("{}: {}", table_name(path), warning);
  return warnings;
}

}  // namespace splinecast::io
