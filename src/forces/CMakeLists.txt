splinecast_layer(forces PUBLIC splinecast_field splinecast_sampler PRIVATE splinecast_io)
# The first two let the compiler fuse multiply-adds and round whole vectors. No vector crosses a library's boundary.
target_compile_options(splinecast_forces PRIVATE -ffp-contract=fast -fno-trapping-math -Wno-psabi)
