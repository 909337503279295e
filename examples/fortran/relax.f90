! Makes a periodic potential from an array, samples its force, and relaxes a particle into the nearest minimum.
program relax
  use splinecast
  implicit none

  integer, parameter :: n = 32
  real(c_double), parameter :: wave = 2 * acos(-1d0) / n
  real(c_double), target :: potential(0:n - 1, 0:n - 1, 0:n - 1), position(3, 1), minimum(3, 1)
  integer(c_int32_t), target :: converged(1)
  character(32, c_char), target :: options = "edge=periodic" // c_null_char
  real(c_float) :: value(1), gradient(3, 1)
  type(splinecast_source) :: source
  type(splinecast_relaxation) :: relaxation
  type(c_ptr) :: field
  integer :: i, j, k

  do concurrent (i = 0:n - 1, j = 0:n - 1, k = 0:n - 1)
    potential(i, j, k) = cos(wave * i) + sin(wave * j) - sin(wave * k)
  end do
  source = splinecast_source(struct_size=c_sizeof(source), options=c_loc(options), data=c_loc(potential), &
                             type=splinecast_float64, dims=shape(potential))
  call check(splinecast_field_create(source, field))

  position(:, 1) = [8, 16, 0]
  call check(splinecast_sample(field, 1_c_size_t, position, 0, value, gradient))
  print "(a, 3f9.4)", "force", -gradient

  relaxation = splinecast_relaxation(struct_size=c_sizeof(relaxation), tolerance=1d-5, count=1, starts=c_loc(position), &
                                     positions=c_loc(minimum), converged=c_loc(converged))
  call check(splinecast_relax(field, relaxation))
  if (converged(1) == 0) error stop "the particle did not converge"
  print "(a, 3f9.3)", "minimum", minimum
  call splinecast_field_destroy(field)

contains

  subroutine check(status)
    integer(c_int32_t), intent(in) :: status
    if (status == splinecast_ok) return
    print *, splinecast_text(splinecast_last_error())
    error stop
  end subroutine
end program
