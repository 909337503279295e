// The prefilter of one line, exact or as scipy.ndimage has it. It needs core/prefilter.h.

// SciPy starts a reflected line from a sum in which the first sample has already been replaced by that sum. This is the
// error that its forward pass then begins with. It falls as the pole to the power of twice the length.
FUNCTION SAMPLE scipys_error(RESOURCES, Line line, scalar z) {
  scalar whole = 1;
  for (int i = 0; i < line.count; ++i) whole *= z;
  const int last = line.count - 1;
  SAMPLE sum = whole * extended(PASS, line, last);
  scalar power = z;
  for (int i = 1; i < last; ++i, power *= z)
    sum = sum + power * (extended(PASS, line, i) + whole * extended(PASS, line, last - i));
  return (1 - z) * whole * whole / (1 - whole * whole) * sum;
}

FUNCTION void filter_line(RESOURCES, int order, Line line, bool like_scipy) {
  for (int number = 0; number < order / 2; ++number) {
    const Pole pole = pole_of(order == 5 ? FILTER_QUINTIC : FILTER_CUBIC, number);
    const bool errs = like_scipy && line.edge == EDGE_REFLECT && line.count > 1 && 2 * line.count < pole.reach + 2;
    const SAMPLE error = errs ? scipys_error(PASS, line, pole.z) : SAMPLE(0);
    apply_pole(PASS, line, pole);
    SAMPLE backward = 0;
    for (int i = line.count - 1; errs && i >= 0; --i) {
      const SAMPLE forward = scalar(pow(double(pole.z), double(i))) * error;
      backward = i == line.count - 1 ? forward : recurse(pole, backward, forward);
      grid[line.start + i * line.stride] = grid[line.start + i * line.stride] + backward;
    }
  }
}
