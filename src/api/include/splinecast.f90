! Fortran 2008 interfaces to splinecast.h, but for its OpenCL calls. It says what each means. Compile this with yours.
! A Fortran array a(nx, ny, nz) is dense with x fastest, and points are points(3, n). Strings end in c_null_char.
module splinecast
  use, intrinsic :: iso_c_binding
  implicit none

  integer(c_int32_t), parameter :: splinecast_ok = 0, splinecast_failed = 1, splinecast_bad_argument = 2, &
    splinecast_cancelled = 3, splinecast_out_of_memory = 4, splinecast_device_lost = 5
  integer(c_int64_t), parameter :: splinecast_float32 = 1, splinecast_float64 = 2, splinecast_float16 = 3, &
    splinecast_int8 = 4, splinecast_uint8 = 5, splinecast_int16 = 6, splinecast_uint16 = 7, splinecast_int32 = 8, &
    splinecast_uint32 = 9, splinecast_int64 = 10, splinecast_uint64 = 11
  integer(c_int32_t), parameter :: splinecast_index = 1, splinecast_float_points = 4, splinecast_float_results = 8
  integer(c_int32_t), parameter :: splinecast_moving = 0, splinecast_left = 1, splinecast_lost = 2, splinecast_outside = 3

  ! Set struct_size with c_sizeof.
  type, bind(c) :: splinecast_source
    integer(c_size_t) :: struct_size = 0
    type(c_ptr) :: options = c_null_ptr, path = c_null_ptr, data = c_null_ptr
    integer(c_int64_t) :: type = 0, dims(3) = 0
    type(c_ptr) :: strides = c_null_ptr, voxel_to_world = c_null_ptr
    integer(c_int64_t) :: components = 0
  end type

  type, bind(c) :: splinecast_query
    integer(c_size_t) :: struct_size = 0
    integer(c_int64_t) :: flags = 0
    integer(c_size_t) :: count = 0
    type(c_ptr) :: points = c_null_ptr, weights = c_null_ptr
    type(c_ptr) :: values = c_null_ptr, gradients = c_null_ptr, hessians = c_null_ptr
  end type

  type, bind(c) :: splinecast_run
    integer(c_size_t) :: struct_size = 0
    real(c_double) :: dt = 0
    integer(c_int64_t) :: steps = 0
    real(c_double) :: damping = 0
    integer(c_size_t) :: count = 0
    type(c_ptr) :: positions = c_null_ptr, velocities = c_null_ptr, charges = c_null_ptr, masses = c_null_ptr
    type(c_ptr) :: energies = c_null_ptr, fates = c_null_ptr
    type(c_funptr) :: progress = c_null_funptr
    type(c_ptr) :: context = c_null_ptr
    real(c_double) :: energy_drift = 0, longest_step_voxels = 0
    type(c_ptr) :: weights = c_null_ptr
  end type

  type, bind(c) :: splinecast_relaxation
    integer(c_size_t) :: struct_size = 0
    real(c_double) :: stiffness(3) = 0, bond_stiffness = 0, bond_length = 0, tolerance = 1e-4_c_double
    integer(c_int64_t) :: steps = 1000
    integer(c_size_t) :: count = 0
    type(c_ptr) :: starts = c_null_ptr, weights = c_null_ptr
    integer(c_size_t) :: anchors_each = 1
    type(c_ptr) :: anchors = c_null_ptr
    type(c_ptr) :: positions = c_null_ptr, energies = c_null_ptr, forces = c_null_ptr, converged = c_null_ptr
    type(c_funptr) :: progress = c_null_funptr
    type(c_ptr) :: context = c_null_ptr
    real(c_double) :: kernel_ms = 0
  end type

  interface
    integer(c_int32_t) function splinecast_field_create(source, field) bind(c)
      import
      type(splinecast_source), intent(in) :: source
      type(c_ptr), intent(out) :: field
    end function

    integer(c_int32_t) function splinecast_field_open(path, options, field) bind(c)
      import
      character(kind=c_char), intent(in) :: path(*), options(*)
      type(c_ptr), intent(out) :: field
    end function

    subroutine splinecast_field_destroy(field) bind(c)
      import
      type(c_ptr), value :: field
    end subroutine

    ! voxel_to_world(:, i) is the matrix's row i.
    integer(c_int32_t) function splinecast_field_grid(field, dims, voxel_to_world) bind(c)
      import
      type(c_ptr), value :: field
      integer(c_int64_t), intent(out) :: dims(3)
      real(c_double), intent(out) :: voxel_to_world(4, 3)
    end function

    integer(c_int32_t) function splinecast_sample(field, count, points, flags, values, gradients) bind(c)
      import
      type(c_ptr), value :: field
      integer(c_size_t), value :: count
      real(c_double), intent(in) :: points(3, *)
      integer(c_int32_t), value :: flags
      real(c_float), intent(out) :: values(*), gradients(3, *)
    end function

    integer(c_int32_t) function splinecast_sample_float(field, count, points, flags, values, gradients) bind(c)
      import
      type(c_ptr), value :: field
      integer(c_size_t), value :: count
      real(c_float), intent(in) :: points(3, *)
      integer(c_int32_t), value :: flags
      real(c_float), intent(out) :: values(*), gradients(3, *)
    end function

    integer(c_int32_t) function splinecast_evaluate(field, query) bind(c)
      import
      type(c_ptr), value :: field
      type(splinecast_query), intent(in) :: query
    end function

    integer(c_int32_t) function splinecast_relax(field, relaxation) bind(c)
      import
      type(c_ptr), value :: field
      type(splinecast_relaxation), intent(inout) :: relaxation
    end function

    integer(c_int64_t) function splinecast_field_components(field) bind(c)
      import
      type(c_ptr), value :: field
    end function

    integer(c_int32_t) function splinecast_read_values(source, count, values) bind(c)
      import
      type(splinecast_source), intent(in) :: source
      integer(c_size_t), value :: count
      real(c_double), intent(out) :: values(*)
    end function

    integer(c_int32_t) function splinecast_read_atoms(source, count, atomic_numbers, positions) bind(c)
      import
      type(splinecast_source), intent(in) :: source
      integer(c_size_t), intent(inout) :: count
      integer(c_int32_t), intent(out) :: atomic_numbers(*)
      real(c_double), intent(out) :: positions(3, *)
    end function

    integer(c_int32_t) function splinecast_trace(field, run) bind(c)
      import
      type(c_ptr), value :: field
      type(splinecast_run), intent(inout) :: run
    end function

    integer(c_int32_t) function splinecast_renderer_create(source, renderer) bind(c)
      import
      type(splinecast_source), intent(in) :: source
      type(c_ptr), intent(out) :: renderer
    end function

    ! Each of `overlays` is the c_loc of a splinecast_source.
    integer(c_int32_t) function splinecast_renderer_create_layers(source, count, overlays, renderer) bind(c)
      import
      type(splinecast_source), intent(in) :: source
      integer(c_size_t), value :: count
      type(c_ptr), intent(in) :: overlays(*)
      type(c_ptr), intent(out) :: renderer
    end function

    subroutine splinecast_renderer_destroy(renderer) bind(c)
      import
      type(c_ptr), value :: renderer
    end subroutine

    ! pixels(4, width, height). Bytes above 127 read as negative.
    integer(c_int32_t) function splinecast_render(renderer, options, width, height, pixels) bind(c)
      import
      type(c_ptr), value :: renderer
      character(kind=c_char), intent(in) :: options(*)
      integer(c_int32_t), value :: width, height
      integer(c_int8_t), intent(out) :: pixels(*)
    end function

    ! These give C strings, for splinecast_text.
    type(c_ptr) function splinecast_last_error() bind(c)
      import
    end function

    type(c_ptr) function splinecast_last_warnings() bind(c)
      import
    end function

    type(c_ptr) function splinecast_version() bind(c)
      import
    end function

    type(c_ptr) function splinecast_field_json(field) bind(c)
      import
      type(c_ptr), value :: field
    end function
  end interface

contains

  function splinecast_text(c_string) result(text)
    type(c_ptr), intent(in) :: c_string
    character(:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)
    interface
      integer(c_size_t) function strlen(string) bind(c)
        import
        type(c_ptr), value :: string
      end function
    end interface

    call c_f_pointer(c_string, letters, [strlen(c_string)])
    text = transfer(letters, repeat(" ", size(letters)))
  end function
end module
