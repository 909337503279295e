#include "lab/doctor.h"

#include <nlohmann/json.hpp>

#include "cli/console.h"
#include "cli/scene_options.h"

namespace splinecast::cli {
namespace {

void run_doctor(const Arguments& arguments) {
  const lab::Diagnosis diagnosis = lab::diagnose(arguments.text("device").value_or(""));
  arguments.has("json") ? print_json(to_json(diagnosis)) : print_line(doctor_text(diagnosis));
}

}  // namespace

Command doctor_command() {
  return {.name = "doctor",
          .summary = "List the OpenGL and OpenCL devices, try each way of sharing, and say what to fix",
          .options = {setting_option("device"), json_option()},
          .run = run_doctor};
}

}  // namespace splinecast::cli
