splinecast_layer(platform PUBLIC splinecast_base Threads::Threads)
