/* Splinecast: values and smooth gradients of gridded fields, particles that move through them, and pictures of them.
 *
 * No function prints, exits or throws. One that can fail returns a status, and leaves a message for
 * splinecast_last_error. Positions are in the volume's own world coordinates and unit; sample i sits at index i.
 *
 * A struct begins with its own size, so that later versions can add members at its end. Set that with sizeof, and
 * leave 0 in every member that you do not need. Later versions may also add functions, options, constants and keys of
 * JSON. They change none, and messages are for people only.
 *
 * OpenGL and OpenCL do not survive a fork: once a process has used either, calls that need one fail in its children.
 *
 * Options are the program's, without their dashes: "filter=catmull-rom edge=periodic backend=cl". A value with blanks
 * goes in double quotes, within which a backslash escapes. NULL stands for none. */
#ifndef SPLINECAST_H
#define SPLINECAST_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* Later versions may add codes; all but SPLINECAST_OK are failures. */
typedef int32_t splinecast_status;
enum {
  SPLINECAST_OK = 0,
  SPLINECAST_FAILED = 1, /* a bad file, a missing device */
  SPLINECAST_BAD_ARGUMENT = 2,
  SPLINECAST_CANCELLED = 3,
  SPLINECAST_OUT_OF_MEMORY = 4,
  SPLINECAST_DEVICE_LOST = 5
};

const char* splinecast_version(void);
/* The cause of this thread's last failure. It is valid until the next. */
const char* splinecast_last_error(void);
/* What was assumed or changed for the last field, renderer or picture that this thread made, such as the meaning of an
 * axis: a line for each, and usually empty. It is valid until the thread makes another. */
const char* splinecast_last_warnings(void);

/* Sources */

enum {
  SPLINECAST_FLOAT32 = 1,
  SPLINECAST_FLOAT64 = 2,
  SPLINECAST_FLOAT16 = 3,
  SPLINECAST_INT8 = 4,
  SPLINECAST_UINT8 = 5,
  SPLINECAST_INT16 = 6,
  SPLINECAST_UINT16 = 7,
  SPLINECAST_INT32 = 8,
  SPLINECAST_UINT32 = 9,
  SPLINECAST_INT64 = 10,
  SPLINECAST_UINT64 = 11
};

/* A volume: either `path`, or `data` with `type` and `dims`. Nothing that it points to is used after the call. */
typedef struct splinecast_source {
  size_t struct_size;
  const char* options;
  const char* path; /* a file, a folder, a saved scene or example:NAME */
  const void* data; /* the element at index (0, 0, 0) */
  int64_t type;
  int64_t dims[3];
  const int64_t* strides;       /* 3, in bytes, of either sign; NULL for a dense array with x fastest */
  const double* voxel_to_world; /* 3 rows of 4, row by row; NULL for the identity */
  /* Above 0, a field has components. An array has this many, on a fourth axis that has a stride too and is otherwise
   * the slowest. For a file, any number takes all its channels, or all its times if it has no channels. */
  int64_t components;
} splinecast_source;

/* The file's values after scaling, with NaN where they are missing: x fastest, then y, z and the components. `count` is
 * the room in `values`, and must be just enough; a field's JSON tells. */
splinecast_status splinecast_read_values(const splinecast_source* source, size_t count, double* values);
/* The file's atoms, also where it has no grid. `count` is the room in both arrays, and becomes the number of atoms;
 * begin with 0 to learn it. Positions are 3 each, in world coordinates. */
splinecast_status splinecast_read_atoms(const splinecast_source* source, size_t* count, int32_t* atomic_numbers,
                                        double* positions);

/* Fields. Any number of threads may use one at the same time; on a device they take turns. */

typedef struct splinecast_field splinecast_field;

/* These take the input and field options; `precision`, float or double; and `threads`, the most that one call uses. Of
 * the input options, an array takes only `quantity` and `missing`. Unless the options name a back end, a device or a
 * fetch, the field is on the CPU and needs no display and no driver. There, a file that is too large for `host-memory`
 * is read as points need it. */
splinecast_status splinecast_field_create(const splinecast_source* source, splinecast_field** field);
splinecast_status splinecast_field_open(const char* path, const char* options, splinecast_field** field);
void splinecast_field_destroy(splinecast_field* field);

/* Either array may be NULL. */
splinecast_status splinecast_field_grid(const splinecast_field* field, int64_t dims[3], double voxel_to_world[12]);
/* At least 1. */
int64_t splinecast_field_components(const splinecast_field* field);
/* JSON that lives as long as the field: dims, voxel_to_world, unit, frames, components, quantity, filter, precision,
 * edge, backend, device, fetch and, for a file, a checksum of its data. */
const char* splinecast_field_json(const splinecast_field* field);

/* Flags for sampling. */
enum {
  SPLINECAST_INDEX = 1,         /* the points are voxel indices; gradients stay per world unit */
  SPLINECAST_DOUBLE_POINTS = 2, /* for splinecast_sample_cl only: its points are doubles */
  SPLINECAST_FLOAT_POINTS = 4,  /* for splinecast_evaluate only, as is the next */
  SPLINECAST_FLOAT_RESULTS = 8
};

/* `points` and `gradients` hold x, y, z of one point after another. `values` or `gradients` may be NULL. A point
 * outside a box that is not periodic gets NaN. Each point has a result for each component. */
splinecast_status splinecast_sample(splinecast_field* field, size_t count, const double* points, uint32_t flags,
                                    float* values, float* gradients);
splinecast_status splinecast_sample_float(splinecast_field* field, size_t count, const float* points, uint32_t flags,
                                          float* values, float* gradients);

/* Sampling with all its choices. The arrays hold doubles unless the flags say otherwise. */
typedef struct splinecast_query {
  size_t struct_size;
  uint64_t flags;
  size_t count;
  const void* points;
  /* One for each component of each point, which then has one result: their weighted sum. Or NULL. */
  const double* weights;
  void* values;    /* out, or NULL */
  void* gradients; /* out, or NULL; 3 for each result */
  void* hessians;  /* out, or NULL; 9 for each result, per world unit squared */
} splinecast_query;

splinecast_status splinecast_evaluate(splinecast_field* field, const splinecast_query* query);

/* What became of a particle. All but SPLINECAST_MOVING, and any that are added, mean that it has stopped. */
enum {
  SPLINECAST_MOVING = 0,
  SPLINECAST_LEFT = 1,   /* stopped at a wall, with the velocity that it had there */
  SPLINECAST_LOST = 2,   /* stopped where the field is not finite, or flung too far to follow */
  SPLINECAST_OUTSIDE = 3 /* never was in the box */
};

/* Velocity Verlet for m a = -q grad V - damping m v. After a failure the arrays are as they were. */
typedef struct splinecast_run {
  size_t struct_size;
  double dt;
  int64_t steps;
  double damping;

  size_t count;
  double* positions;     /* 3 each, in and out; not wrapped */
  double* velocities;    /* 3 each, in and out; NULL to start at rest */
  const double* charges; /* NULL for 1 */
  const double* masses;  /* NULL for 1 */
  double* energies;      /* out, or NULL */
  int32_t* fates;        /* out, or NULL */

  /* Called often with the share done, perhaps on another thread. Anything but 0 cancels the run. May be NULL. */
  int32_t (*progress)(double share, void* context);
  void* context;

  double energy_drift;        /* out: the largest change of any particle's energy */
  double longest_step_voxels; /* out: above 0.5, dt is too long for the grid */

  const double* weights; /* V is the sum of the components, each times the particle's weight for it; NULL for 1 */
} splinecast_run;

splinecast_status splinecast_trace(splinecast_field* field, splinecast_run* run);

/* FIRE takes each particle to a minimum of V + sum(stiffness d^2) / 2 + bond_stiffness (|d| - bond_length)^2 / 2, where
 * d is its offset from its anchor. It follows its anchors in turn, and starts each from its last offset. */
typedef struct splinecast_relaxation {
  size_t struct_size;
  double stiffness[3];
  double bond_stiffness, bond_length;
  double tolerance; /* above 0: the most force that may be left along any axis */
  int64_t steps;    /* the most at one anchor */

  size_t count;
  const double* starts;  /* 3 each */
  const double* weights; /* as in a run; for one component, these are the charges */
  size_t anchors_each;
  const double* anchors; /* 3 each, one particle's after another's; NULL for one each, at its start */

  /* Out, for each anchor, or NULL. The energy and the force are NaN where the field has no value at the start. */
  double* positions; /* 3 each; not wrapped */
  double* energies;
  double* forces; /* 3 each: the field's part alone */
  int32_t* converged;

  int32_t (*progress)(double share, void* context); /* as in a run */
  void* context;
  double kernel_ms; /* out: by the device's timer, or on the CPU by the wall clock */
} splinecast_relaxation;

splinecast_status splinecast_relax(splinecast_field* field, splinecast_relaxation* relaxation);

/* Your own OpenCL objects: a cl_command_queue and cl_mem buffers. */

struct _cl_command_queue;
struct _cl_mem;

/* The field lives in the queue's context, on its device, and retains the queue. The options cannot name another. */
splinecast_status splinecast_field_create_cl(const splinecast_source* source, struct _cl_command_queue* queue,
                                             splinecast_field** field);
/* Enqueues the work after all that the queue holds, and does not wait for it. `points` holds 3 floats each, not
 * float3. `results` gets a float4 each: the gradient, then the value. */
splinecast_status splinecast_sample_cl(splinecast_field* field, size_t count, struct _cl_mem* points, uint32_t flags,
                                       struct _cl_mem* results);

/* Pictures. They need OpenGL or OpenCL, in software at least, and no display. Threads take turns. */

typedef struct splinecast_renderer splinecast_renderer;

/* Takes the scene options. The volume stays on the device from one picture to the next. */
splinecast_status splinecast_renderer_create(const splinecast_source* source, splinecast_renderer** renderer);
/* The same, with `count` more layers over `source`. Each overlay's options are those of a layer, with no prefix:
 * "colour=red threshold=3". An array with no `voxel_to_world` and the dims of `source` lies on the grid of that. */
splinecast_status splinecast_renderer_create_layers(const splinecast_source* source, size_t count,
                                                    const splinecast_source* const* overlays,
                                                    splinecast_renderer** renderer);
void splinecast_renderer_destroy(splinecast_renderer* renderer);

/* `options` hold for this picture, over the source's. They cannot name other volumes or devices; `turn=DEGREES` moves
 * the eye about the up axis. `pixels` gets 4 * width * height bytes: RGBA, top row first. */
splinecast_status splinecast_render(splinecast_renderer* renderer, const char* options, int32_t width, int32_t height,
                                    uint8_t* pixels);

/* Only for the Python package of the same version. These two may change or go. */
splinecast_status splinecast_private_run(const char* operation, const void* job, int32_t threads);
splinecast_status splinecast_private_cuda_source(const char* file, const char* field_options, const char** text);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif
#endif
