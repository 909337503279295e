// The sum of the COMPONENTS, each times an item's own number for it in the slot `shares`. It needs core/jet.h.
#if JETS

// The taps are summed first, so that only their sum meets the basis.
FUNCTION Sheet mixed_sheet(RESOURCES, int kind, Stencil s, address item, int k) {
  Sheet sheet = no_sheet();
  for (int c = 0; c < COMPONENTS; ++c)
    sheet = sheet_onto(kind, read_sheet(PASS, kind, s, c, k), scalar(shares[item * COMPONENTS + c]), sheet);
  return sheet;
}

FUNCTION Jet mixed_jet(RESOURCES, int kind, Stencil s, address item) {
  bool missing = false;
  for (int c = 0; HOLES != 0 && c < COMPONENTS; ++c) missing = missing || is_missing_from(PASS, s, c);
  Sums sums = first_sums(missing);
#define ADD_MIXED_SHEET(k) sums = add_sheet(kind, sums, s, mixed_sheet(PASS, kind, s, item, k), k)
  EACH_TAP(ADD_MIXED_SHEET)
  return jet_of(kind, s, sums);
}

#endif
