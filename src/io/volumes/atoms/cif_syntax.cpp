#include "io/volumes/atoms/cif_syntax.h"

#include <algorithm>

#include "base/text.h"
#include "io/input_limits.h"

namespace splinecast::io {
namespace {

class CifParser {
 public:
  CifParser(TextReader& text, bool (*is_wanted)(std::string_view)) : text_(&text), is_wanted_(is_wanted) {}

  std::vector<CifBlock> parse() {
    bool in_text = false;  // between lines that begin with a semicolon; no such value is needed
    while (const auto line = text_->line()) {
      text_->restart_header();
      const bool delimits = line->starts_with(';');
      if (delimits && !in_text) add_value("");
      in_text ^= delimits;
      if (!in_text) parse_line(std::string_view(*line).substr(delimits));
    }
    end_table();
    return std::move(blocks_);
  }

 private:
  void parse_line(std::string_view line) {
    while (!(line = trim(line)).empty() && line[0] != '#') {
      // A quote ends a value only before a blank.
      const bool quoted = line[0] == '\'' || line[0] == '"';
      size_t end = 1 + quoted;
      while (end < line.size() && !(is_blank(line[end]) && (!quoted || line[end - 1] == line[0]))) ++end;
      const std::string_view word = line.substr(0, end);
      line.remove_prefix(word.size());
      quoted ? add_value(word.substr(1, word.size() - 2)) : add_word(word);
    }
  }

  void add_word(std::string_view word) {
    const std::string keyword = word.size() > 4 && word[4] == '_' ? lowercase(word.substr(0, 5)) : "";
    if (word[0] == '_') return add_tag(lowercase(word));
    if (keyword != "data_" && keyword != "loop_" && keyword != "save_")
      return add_value(word == "?" || word == "." ? "" : word);
    end_table();
    in_loop_ = keyword == "loop_";
    if (keyword != "data_") return;
    count_field();
    blocks_.push_back({std::string(word.substr(5, max_word_bytes))});
  }

  void add_tag(std::string tag) {
    if (blocks_.empty()) blocks_.emplace_back();
    if (values_ > 0 || !in_loop_) end_table();
    count_field();
    std::ranges::replace(tag, '.', '_');
    table_.push_back(is_wanted_(tag) && tag.size() < max_word_bytes ? &(blocks_.back().columns[tag] = {}) : nullptr);
  }

  // Stray words, such as a title with no quotes, belong to no tag.
  void add_value(std::string_view value) {
    if (table_.empty() || (!in_loop_ && values_ > 0)) return;
    std::vector<std::string>* column = table_[values_++ % table_.size()];
    if (!column) return;
    if (++kept_ > max_cif_values) text_->fail("the atoms' values pass the limit of {}", max_cif_values);
    column->emplace_back(value.substr(0, max_word_bytes));
  }

  void end_table() {
    if (in_loop_ && std::ranges::count(table_, nullptr) < std::ssize(table_) && values_ % table_.size() != 0)
      text_->fail("the last row of a loop has {} of its {} values", values_ % table_.size(), table_.size());
    table_.clear();
    values_ = 0;
    in_loop_ = false;
  }

  void count_field() {
    if (++fields_ > max_header_fields) text_->fail("the tags and blocks pass the limit of {}", max_header_fields);
  }

  TextReader* text_;
  bool (*is_wanted_)(std::string_view);
  std::vector<CifBlock> blocks_;
  std::vector<std::vector<std::string>*> table_;  // the columns that values go to in turn; null for one not wanted
  bool in_loop_ = false;
  size_t values_ = 0;  // in this table
  size_t kept_ = 0;
  size_t fields_ = 0;
};

}  // namespace

std::vector<CifBlock> parse_cif(TextReader& text, bool (*is_wanted)(std::string_view tag)) {
  return CifParser(text, is_wanted).parse();
}

}  // namespace splinecast::io
