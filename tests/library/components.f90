! The components x^2 and y, with the weights 3 and -2.
program components
  use splinecast
  implicit none

  character(32, c_char), target :: options = "precision=double" // c_null_char
  real(c_double), target :: parts(0:59, 0:3, 0:3, 2), point(3) = [30, 2, 1], weights(2) = [3, -2], value, hessian(3, 3)
  type(splinecast_source) :: source
  type(splinecast_query) :: query
  type(splinecast_run) :: run
  type(c_ptr) :: field
  integer :: i, j

  do concurrent (i = 0:59, j = 0:3)
    parts(i, j, :, 1) = (i - 28)**2
    parts(i, j, :, 2) = j
  end do
  source = splinecast_source(struct_size=c_sizeof(source), options=c_loc(options), data=c_loc(parts), &
                             type=splinecast_float64, dims=[60, 4, 4], components=2)
  if (splinecast_field_create(source, field) /= splinecast_ok) error stop
  query = splinecast_query(struct_size=c_sizeof(query), count=1, points=c_loc(point), weights=c_loc(weights), &
                           values=c_loc(value), hessians=c_loc(hessian))
  if (splinecast_evaluate(field, query) /= splinecast_ok) error stop
  run = splinecast_run(struct_size=c_sizeof(run), dt=1d-3, steps=500, count=1, positions=c_loc(point), &
                       weights=c_loc(weights))
  if (splinecast_trace(field, run) /= splinecast_ok) error stop
  print "(i2, 4f12.6)", splinecast_field_components(field), value, hessian(1, 1), point(1:2)
  call splinecast_field_destroy(field)
end program
