// The window's state, as plain values. A panel is given only the parts that it shows or edits.
#pragma once

#include "document/document.h"
#include "ui/model/devices.h"
#include "ui/model/dialogs.h"
#include "ui/model/lab_state.h"
#include "ui/model/measurements.h"
#include "ui/model/notices.h"
#include "ui/model/playback.h"
#include "ui/model/view_state.h"

namespace splinecast::ui {

struct Workspace {
  Document document;
  Devices devices;
  ViewState view;
  Playback playback;
  Measurements measurements;
  LabState lab;
  Dialogs dialogs;
  Notices notices;
  double now = 0;  // seconds

  Method method() const { return devices.method(document); }
};

}  // namespace splinecast::ui
