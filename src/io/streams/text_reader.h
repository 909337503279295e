#pragma once

#include <glm/vec3.hpp>
#include <optional>
#include <vector>

#include "base/error.h"
#include "data/scalar_type.h"
#include "io/streams/stream.h"

namespace splinecast::io {

// Lines, words and numbers from a Stream. Lines end in LF, CRLF or CR. Errors name the line.
class TextReader {
 public:
  // A byte-order mark is skipped. `first_line` is the number of the line that the stream is at.
  explicit TextReader(Stream& stream, size_t first_line = 1);

  // The rest of the line; empty at the end of the stream.
  std::optional<std::string> line();
  // `what` names the missing thing in an error.
  std::string require_line(std::string_view what);
  // The next line that is not blank, trimmed.
  std::optional<std::string> filled_line();
  std::string require_filled_line(std::string_view what);
  // Empty at the end of the stream.
  std::string word();
  std::string peek_word();
  // The numbers at the front of the next line that is not blank: `least` of them or more. A remark may follow.
  std::vector<double> number_line(std::string_view what, size_t least);
  glm::dvec3 vector_line(std::string_view what);
  // `value`, which was just read, must be whole.
  int64_t whole(double value, std::string_view what) const;
  double number(std::string_view what);
  glm::dvec3 vector(std::string_view what);
  int64_t integer(std::string_view what);
  // Refuses at once a stream that is too short for `count` samples.
  void require_samples(uint64_t count) const;
  // Writes `count` numbers of that type to `out`, or passes over them where it is null. Integers are exact, and must
  // fit the type. A field of asterisks, Fortran's overflow, is NaN.
  void samples(ScalarType type, char* out, size_t count);
  void skip_samples(size_t count) { samples(ScalarType::float64, nullptr, count); }

  // Commas then separate samples as blanks do.
  void allow_commas() { commas_ = true; }
  // The header limit counts the text since the last sample. This starts the count anew, after data of another kind.
  void restart_header() { header_start_ = stream_->position(); }
  // Adds a warning if samples were asterisks.
  void report_overflows(std::vector<std::string>& warnings) const;
  size_t next_line() const { return line_; }
  Stream& stream() const { return *stream_; }

  template <typename... Args>
  [[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) const {
    splinecast::fail("line {}: {}", last_line_, fmt::format(format, std::forward<Args>(args)...));
  }

 private:
  void check_header_size() const;
  void skip_blanks();
  void read_odd_sample(ScalarType type, char* out);

  Stream* stream_;
  size_t line_;
  size_t last_line_;  // of what was read last
  uint64_t header_start_;
  bool has_overflows_ = false;
  bool commas_ = false;
  LargeVector<char> shares_;  // the threads' samples, before their places are known
};

// The numbers at the front of `text`. In full columns, a minus sign follows the number before it with no blank.
std::vector<double> leading_numbers(std::string_view text);

}  // namespace splinecast::io
