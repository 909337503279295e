! The interfaces that examples/fortran does not use.
program other_calls
  use splinecast
  implicit none

  character(32, c_char), target :: path = "example:marschner-lobb" // c_null_char
  character(32, c_char), target :: blue = "transfer=0:0,0,1,1" // c_null_char
  real(c_float), target :: ones(2, 2, 2) = 1
  type(splinecast_source), target :: source, overlay
  type(c_ptr) :: field, renderer
  integer(c_int64_t) :: dims(3)
  real(c_double) :: matrix(4, 3)
  integer(c_int8_t) :: pixels(4, 6, 2)

  if (splinecast_field_open(path, "filter=linear" // c_null_char, field) /= splinecast_ok) error stop
  if (splinecast_field_grid(field, dims, matrix) /= splinecast_ok) error stop
  print "(a)", splinecast_text(splinecast_field_json(field))
  call splinecast_field_destroy(field)

  if (splinecast_field_open("missing.nrrd" // c_null_char, c_null_char, field) /= splinecast_failed) error stop
  print "(a)", splinecast_text(splinecast_last_error())

  source = splinecast_source(struct_size=c_sizeof(source), path=c_loc(path))
  if (splinecast_renderer_create(source, renderer) /= splinecast_ok) error stop
  if (splinecast_render(renderer, "background=0,1,0 fetch=buffer" // c_null_char, 6, 2, pixels) /= splinecast_ok) error stop
  if (len(splinecast_text(splinecast_last_warnings())) > 0) error stop
  call splinecast_renderer_destroy(renderer)
  print "(7i5)", dims, modulo(int(pixels(:, 6, 2)), 256)

  overlay = splinecast_source(struct_size=c_sizeof(source), options=c_loc(blue), data=c_loc(ones), &
                              type=splinecast_float32, dims=shape(ones))
  if (splinecast_renderer_create_layers(source, 1_c_size_t, [c_loc(overlay)], renderer) /= splinecast_ok) error stop
  if (splinecast_render(renderer, "visible=off shading=off fetch=buffer" // c_null_char, 1, 1, pixels) /= splinecast_ok) error stop
  call splinecast_renderer_destroy(renderer)
  print "(4i5)", modulo(int(pixels(:, 1, 1)), 256)
end program
