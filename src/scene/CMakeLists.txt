splinecast_layer(scene PUBLIC splinecast_data)
