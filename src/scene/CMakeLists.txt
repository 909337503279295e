splinecast_layer(scene PUBLIC splinecast_io)
