#include <fmt/core.h>

#include <filesystem>

#include "base/text.h"
#include "data/scalar_type.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {
namespace {

// Each of these returns true when the question is over.

bool ask_for_missing(Context& context, Question& question) {
  const std::string input = question.source.input;
  const Modal modal("question", "A file of the scene is missing", 520);
  write_wrapped(printable(input) + " is not there. Say where it is now, and the scene opens with it.", colours::text,
                Font::body);
  new_row();
  const Answer answer = dialog_buttons(context, "Find…", "Choose the file.");
  if (answer != Answer::accept) return answer == Answer::cancel;
  const auto load = [question](const std::string& path) {
    Question found = question;
    found.source.input = path;
    return action::Load{found.answered()};
  };
  context.file_request = {FileRequest::Kind::volume,
                          "Find " + printable(std::filesystem::path(input).filename().string()), load};
  return true;
}

bool ask_about_change(Context& context, Question& question) {
  const Modal modal("question", "A file of the scene has changed", 520);
  write_wrapped(printable(question.source.input) + " is not the data that the scene was saved with.", colours::text,
                Font::body);
  new_row();
  const Answer answer = dialog_buttons(context, "Use it", "Open the scene with the data as it is now.");
  if (answer != Answer::accept) return answer == Answer::cancel;
  context.actions.emplace_back(action::Load{question.answered()});
  return true;
}

bool ask_about_urls(Context& context, Question& question) {
  const Modal modal("question", "The scene names data on the web", 520);
  for (const std::string& url : question.request.unconfirmed_urls)
    write_wrapped(printable(url), colours::text, Font::body);
  write_wrapped("Fetch it only if you trust whoever wrote the scene.", colours::dim, Font::body);
  new_row();
  const Answer answer = dialog_buttons(context, "Fetch", "Connect to the server, and open the scene.");
  if (answer != Answer::accept) return answer == Answer::cancel;
  context.actions.emplace_back(action::Load{question.answered()});
  return true;
}

// Two lines: what the series is, and whose.
bool series_row(Controls& ui, const Series& series) {
  const glm::vec2 low = from_im(ImGui::GetCursorScreenPos());
  Painter().fill({low, low + glm::vec2(ImGui::GetContentRegionAvail().x, px(40))}, colours::well, 4);
  ImGui::PushID(&series);
  const bool chosen = ImGui::Selectable("", false, 0, {0, px(40)});
  ImGui::PopID();
  const std::string whose = printable(fmt::format(
      "{}  ·  {}  ·  series {}", series.patient.empty() ? "No patient's name" : "Patient " + series.patient,
      series.date.empty() ? "no date" : series.date, series.number.empty() ? "with no number" : series.number));
  ui.describe("series " + printable(series.key), whose + "\n" + printable(series.uid));
  const Rect row = last_item().grown(-px(5));
  const Painter paint;
  paint.text(row.low + glm::vec2(px(6), 0), {0, 0}, shortened(printable(series.description), row.size().x - px(130)),
             colours::text);
  paint.text(row.at({1, 0}) - glm::vec2(px(6), 0), {1, 0},
             fmt::format("{} × {} × {}", series.dims.x, series.dims.y, series.dims.z), colours::dim);
  paint.text(row.at({0, 1}) + glm::vec2(px(6), -px(2)), {0, 1}, shortened(whose, row.size().x, Font::small),
             colours::dim, Font::small);
  return chosen;
}

bool ask_for_series(Context& context, Question& question) {
  const Modal modal("question", "Which series?", 560);
  write_wrapped(fmt::format("{} holds {} series. Click on one to open it.", printable(question.source.input),
                            question.series.size()),
                colours::dim, Font::body);
  bool chosen = false;
  for (const Series& series : question.series) {
    if (!series_row(context.ui, series)) continue;
    question.source.options.series = series.key;
    context.actions.emplace_back(action::Load{question.answered()});
    chosen = true;
  }
  new_row();
  return dialog_buttons(context) == Answer::cancel || chosen;
}

bool ask_about_raw(Context& context, Question& question) {
  Controls& ui = context.ui;
  ReadOptions& options = question.source.options;
  const Modal modal("question", "How is this file laid out?", 440);
  write_wrapped(printable(std::filesystem::path(question.source.input).filename().string()) +
                    " has no header that Splinecast knows. It can be read as raw samples, x fastest.",
                colours::dim, Font::body);
  if (!options.dims) options.dims = glm::ivec3(1);
  if (options.type.empty()) options.type = "uint8";
  ui.triple("Size", *options.dims, 1, 1 << 24, help_for("dims"));
  const std::vector<std::string_view> types = sample_type_names();
  if (const auto type = ui.list("Type", options.type, Controls::choices_of(types), help_for("type")))
    options.type = types[*type];
  size_t big = options.endian == "big";
  ui.segments("Bytes", {{"little", "The low byte first, as on PCs."}, {"big", "The high byte first."}}, big);
  options.endian = big ? "big" : "little";
  auto offset = static_cast<double>(options.offset.value_or(0));
  if (ui.number("Header", offset, help_for("offset")))
    options.offset = static_cast<size_t>(std::clamp(offset, 0.0, 1e15));
  glm::dvec3 spacing = options.spacing.value_or(glm::dvec3(1));
  if (ui.triple("Spacing", spacing, help_for("spacing"))) options.spacing = spacing;

  const glm::dvec3 dims = *options.dims;
  const double needed = dims.x * dims.y * dims.z *
                            static_cast<double>(width_of(find_scalar_type(options.type).value_or(ScalarType::uint8))) +
                        static_cast<double>(options.offset.value_or(0));
  const bool fits = needed == static_cast<double>(question.bytes);
  write_wrapped(fits ? fmt::format("That accounts for all {} bytes.", question.bytes)
                     : fmt::format("The file has {} bytes, and this accounts for {:.0f}.", question.bytes, needed),
                fits ? colours::green : colours::amber, Font::body);
  new_row();
  const Answer answer = dialog_buttons(context, "Open", "Read the file in this way.", fits);
  if (answer != Answer::accept) return answer == Answer::cancel;
  options.format = "raw";
  context.actions.emplace_back(action::Load{question.answered()});
  return true;
}

}  // namespace

void question_dialog(Context& context, std::optional<Question>& question) {
  const Controls::Scope scope(context.ui, "Question");
  constexpr std::array by_kind{ask_for_missing, ask_about_change, ask_about_raw, ask_for_series, ask_about_urls};
  if (by_kind[static_cast<size_t>(question->kind)](context, *question)) question.reset();
}

}  // namespace splinecast::ui
