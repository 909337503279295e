// Making and describing fields.
#include "api/field_handle.h"

#include <nlohmann/json.hpp>

#include "api/caller_array.h"
#include "api/option_text.h"
#include "base/words.h"
#include "data/meaning.h"
#include "document/load.h"
#include "document/open_frame.h"

namespace splinecast::api {
namespace {

void build_field(splinecast_field& handle, const GridView& grid, const FieldOptions& options, void* queue) {
  handle.on_callers_queue = queue != nullptr;
  if (queue != nullptr) {
    if (options.device.backend == BackendChoice::gl || options.device.backend == BackendChoice::cpu ||
        !options.device.name.empty()) {
      fail_usage("the queue chooses the back end and the device, so the options cannot");
    }
    handle.field = std::make_unique<Field>(grid, options, std::make_unique<gpu::Device>(gpu::ForeignQueue{queue}));
  } else if (needs_device(options)) {
    DeviceTurns::apart([&] {
      handle.field = std::make_unique<Field>(grid, options);
      handle.field->on_device()->device().leave_thread();
    });
  } else {
    handle.field = std::make_unique<Field>(grid, options);
  }
}

// The grid takes its axes in the order in which they lie in memory, so that an array in C order is read quickly.
GridView view_of_array(const CallerArray& array, const FieldOptions& options) {
  const std::array<int, 3> axes = array.memory_order();
  VoxelView voxels = array.voxels.transposed(axes);
  voxels.missing = array.info.missing;
  const glm::dmat4& matrix = array.info.world_from_voxel;
  GridGeometry geometry(voxels.dims, {matrix[axes[0]], matrix[axes[1]], matrix[axes[2]], matrix[3]},
                        {options.edges[axes[0]], options.edges[axes[1]], options.edges[axes[2]]});
  geometry.voxel_from_index = glm::dmat3(0);
  for (int axis = 0; axis < 3; ++axis) geometry.voxel_from_index[axes[axis]][axis] = 1;
  GridView view{{}, geometry};
  for (int c = 0; c < array.components; ++c) {
    voxels.data = array.voxels.data + c * array.component_stride;
    const Statistics statistics = measure(voxels);
    view.add(voxels, statistics, linear_coding(voxels, statistics, options.filter));
  }
  return view;
}

void describe_field(splinecast_field& handle, const GridInfo& volume, const FieldOptions& options,
                    const std::string& checksum = {}) {
  handle.dims = volume.dims;
  handle.world_from_voxel = volume.world_from_voxel;
  nlohmann::ordered_json about{{"dims", {volume.dims.x, volume.dims.y, volume.dims.z}},
                               {"voxel_to_world", rows_of(volume.world_from_voxel)},
                               {"unit", volume.unit},
                               {"frames", volume.frames()},
                               {"components", handle.field->geometry().components()},
                               {"quantity", name(volume.quantity)},
                               {"filter", name(options.filter)},
                               {"precision", name(options.precision)},
                               {"edge", edge_names(options.edges)},
                               {"backend", handle.field->backend_name()},
                               {"device", handle.field->device_name()},
                               {"fetch", name(handle.field->fetch())},
                               {"streamed", handle.field->is_streamed()}};
  if (!checksum.empty()) about["checksum"] = checksum;
  handle.json = about.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
  set_warnings(warnings_of(volume));
}

// A source's options, read.
struct SourceOptions {
  Settings settings;
  FieldRequest request;
  int threads = 0;

  explicit SourceOptions(const splinecast_source& source) : request{.components = source.components > 0} {
    TypedOptions typed = parse_options(source.options);
    threads = about("threads", [&] { return static_cast<int>(integer_within(take(typed, "threads", "0"), 0, 4096)); });
    use_host_memory(take(typed, "host-memory", "0"), "");
    request.precision = parse_name<Precision>(take(typed, "precision", "float"), "precision");
    settings = settings_from(typed, "");
    for (const auto& [key, value] : typed) {
      const Setting::Group group = setting(key).group;
      if (key.starts_with("overlay") || (group != Setting::Group::input && group != Setting::Group::field))
        fail_usage("{}: this is an option of pictures, not of fields", key);
    }
  }
};

splinecast_source file_source(const splinecast_source* given) {
  const splinecast_source source = known_members(given, "source");
  if (!is_file(source)) fail_usage("the source needs a `path`");
  return source;
}

void read_values(const splinecast_source& source, size_t count, double* values) {
  const SourceOptions told(source);
  LoadedField loaded = load_field(source.path, told.settings, told.request);
  const size_t each = voxel_count(loaded.volume().dims);
  if (count != each * loaded.components.size())
    fail_usage("{} has {} values, and `count` is {}", loaded.volume().name, each * loaded.components.size(), count);
  for (size_t c = 0; c < loaded.components.size(); ++c) loaded.components[c].values(0, {values + c * each, each});
}

void read_atoms(const splinecast_source& source, size_t& count, int32_t* numbers, double* positions) {
  const Settings settings = gather_settings(source.path, SourceOptions(source).settings);
  const std::vector<Atom> atoms = open_source(source_of(settings.layers[0]))->info.atoms;
  for (size_t i = 0; i < std::min(count, atoms.size()); ++i) {
    (&required(numbers, "atomic_numbers"))[i] = atoms[i].number;
    std::copy_n(&atoms[i].position.x, 3, &required(positions, "positions") + 3 * i);
  }
  count = atoms.size();
}

void create_field(const splinecast_source* given, void* queue, splinecast_field** result) {
  required(result, "field") = nullptr;
  const splinecast_source source = known_members(given, "source");
  auto handle = std::make_unique<splinecast_field>();
  auto [settings, request, threads] = SourceOptions(source);
  handle->threads = threads;

  if (is_file(source)) {
    request.may_stream = queue == nullptr;
    LoadedField loaded = load_field(source.path, settings, request);
    std::string checksum;
    if (loaded.volume().is_streamed()) {
      handle->field = std::make_unique<Field>(loaded.volume(), loaded.options);
    } else {
      build_field(*handle, view_of(loaded.components, loaded.options.edges, loaded.options.filter), loaded.options,
                  queue);
      for (const Volume& component : loaded.components) checksum += checksum_of(component);
    }
    describe_field(*handle, loaded.volume(), loaded.options, checksum);
  } else {
    refuse_file_options(settings.layers[0]);
    const Setup setup = applied(settings, {{.layers = {{.filter = Filter::automatic}}}});
    const ReadOptions& told = setup.scene.first().source.options;
    FieldOptions options = setup.field();
    if (options.filter == Filter::automatic) options.filter = filter_for(told.quantity);
    options.precision = request.precision;
    CallerArray array(source);
    override_meaning(array.info, told);
    build_field(*handle, view_of_array(array, options), options, queue);
    describe_field(*handle, array.info, options);
  }
  *result = handle.release();
}

}  // namespace
}  // namespace splinecast::api

splinecast_status splinecast_read_values(const splinecast_source* source, size_t count, double* values) {
  using namespace splinecast::api;
  return guarded([&] { read_values(file_source(source), count, &required(values, "values")); });
}

splinecast_status splinecast_read_atoms(const splinecast_source* source, size_t* count, int32_t* atomic_numbers,
                                        double* positions) {
  using namespace splinecast::api;
  return guarded([&] { read_atoms(file_source(source), required(count, "count"), atomic_numbers, positions); });
}

splinecast_status splinecast_field_create(const splinecast_source* source, splinecast_field** field) {
  return splinecast::api::guarded([&] { splinecast::api::create_field(source, nullptr, field); });
}

splinecast_status splinecast_field_open(const char* path, const char* options, splinecast_field** field) {
  const splinecast_source source{.struct_size = sizeof(splinecast_source), .options = options, .path = path};
  return splinecast_field_create(&source, field);
}

splinecast_status splinecast_field_create_cl(const splinecast_source* source, _cl_command_queue* queue,
                                             splinecast_field** field) {
  using namespace splinecast::api;
  return guarded([&] { create_field(source, &required(queue, "queue"), field); });
}

void splinecast_field_destroy(splinecast_field* field) {
  using namespace splinecast::api;
  const std::unique_ptr<splinecast_field> handle(field);
  if (handle && handle->field->on_device() != nullptr) DeviceTurns::destroy(handle->field);
}

splinecast_status splinecast_field_grid(const splinecast_field* field, int64_t dims[3], double voxel_to_world[12]) {
  using namespace splinecast::api;
  return guarded([&] {
    const splinecast_field& handle = required(field, "field");
    for (int axis = 0; axis < 3 && dims != nullptr; ++axis) dims[axis] = handle.dims[axis];
    for (int i = 0; i < 12 && voxel_to_world != nullptr; ++i) voxel_to_world[i] = handle.world_from_voxel[i % 4][i / 4];
  });
}

int64_t splinecast_field_components(const splinecast_field* field) {
  return field != nullptr ? static_cast<int64_t>(field->field->geometry().components()) : 1;
}

const char* splinecast_field_json(const splinecast_field* field) {
  return field != nullptr ? field->json.c_str() : "null";
}
