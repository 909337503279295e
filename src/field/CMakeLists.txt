splinecast_layer(field PUBLIC splinecast_base)
