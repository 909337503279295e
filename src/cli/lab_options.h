// How `bench` and `precision` choose their devices.
#pragma once

#include "cli/command.h"
#include "lab/bench.h"

namespace splinecast::cli {

std::vector<Option> with_lab_devices(std::vector<Option> own);
lab::BenchOptions given_lab_devices(const Arguments& arguments);

}  // namespace splinecast::cli
