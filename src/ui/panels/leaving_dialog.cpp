#include "base/text.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {

void leaving_dialog(Context& context, const Document& document, Leaving& answer) {
  const Modal modal("leaving", "Save the scene first?", 440);
  const Controls::Scope scope(context.ui, "Unsaved");
  const std::string subject = document.path().empty() ? "The scene of " + document.volume().name
                                                      : std::filesystem::path(document.path()).filename().string();
  write_wrapped(printable(subject) + " has changes that are not saved.", colours::text, Font::body);
  new_row();
  if (context.ui.button("Don't save", "Go on without saving.", px(100))) answer = Leaving::discard;
  const Answer given =
      dialog_buttons(context, document.path().empty() ? "Save…" : "Save", "Save the scene, and go on.");
  if (given == Answer::cancel) answer = Leaving::stay;
  if (given == Answer::accept) save_document(context, document);
}

}  // namespace splinecast::ui
