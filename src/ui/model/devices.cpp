#include "ui/model/devices.h"

namespace splinecast::ui {

Setup Method::applied_to(Setup setup) const {
  setup.device.backend = choice_of(api);
  setup.scene.first().filter = filter;
  setup.device.fetch = fetch;
  return setup;
}

Method Devices::method(const Setup& asked) const {
  gpu::Api api = hardware.automatic;
  for (const gpu::Api each : {gpu::Api::gl, gpu::Api::cl}) {
    if (asked.device.backend == choice_of(each) && hardware[each].available) api = each;
  }
  return {fallback.api.value_or(api), asked.scene.first().filter,
          fallback.automatic_fetch ? Fetch::automatic : asked.device.fetch};
}

void Devices::choose(Setup& asked, const Method& chosen) {
  const Method before = method(asked);
  asked.scene.first().filter = chosen.filter;
  if (chosen.api != before.api) {
    asked.device.backend = choice_of(chosen.api);
    fallback.api.reset();
  }
  if (chosen.fetch != before.fetch) {
    asked.device.fetch = chosen.fetch;
    fallback.automatic_fetch = false;
  }
}

}  // namespace splinecast::ui
