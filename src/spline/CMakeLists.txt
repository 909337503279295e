splinecast_layer(spline PUBLIC splinecast_gpu)
# The first two let the compiler fuse multiply-adds and round whole vectors. No vector crosses a library's boundary.
set(HOST_KERNEL_OPTIONS -ffp-contract=fast -fno-trapping-math -Wno-psabi CACHE INTERNAL "")
target_compile_options(splinecast_spline PRIVATE ${HOST_KERNEL_OPTIONS})
# This one must round as SciPy does.
set_source_files_properties(array_jobs.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=off SKIP_UNITY_BUILD_INCLUSION ON)
