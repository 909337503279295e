// What only the Python package calls.
#include "api/boundary.h"
#include "api/option_text.h"
#include "platform/per_thread.h"
#include "scene/settings.h"
#include "spline/array_jobs.h"
#include "spline/kernel_export.h"

using splinecast::api::guarded;

// `operation` is the name of a function in spline/array_jobs.h.
splinecast_status splinecast_private_run(const char* operation, const void* job, int32_t threads) {
  return guarded([&] {
    const ArrayJob& given = *static_cast<const ArrayJob*>(job);
    const std::string_view name = operation;
    if (name == "filter_lines") return splinecast::filter_lines(given, threads);
    if (name == "interpolate_points") return splinecast::interpolate_points(given, threads);
    if (name == "splat_points") return splinecast::splat_points(given);
    splinecast::resample_axis(given, threads);
  });
}

// A file of kernels/arrays with all that it includes. With `field_options`, the header of `kernel` for those comes
// first. The text is valid until this thread's next call.
splinecast_status splinecast_private_cuda_source(const char* file, const char* field_options, const char** text) {
  using namespace splinecast;
  return guarded([&] {
    static const PerThread<std::string> sources;
    std::string& source = *sources;
    source.clear();
    if (field_options != nullptr) {
      const FieldOptions field = applied(settings_from(api::parse_options(field_options), "")).field();
      source =
          gpu::expand_includes("kernels/arrays/field_grid.cu", gpu::Api::cl, false) +
          exported_kernel(
              {.language = Language::cuda, .filter = field.filter, .edges = field.edges, .grid_type = "FieldGrid"});
    }
    source += gpu::expand_includes(fmt::format("kernels/arrays/{}", file), gpu::Api::cl, false);
    *text = source.c_str();
  });
}
