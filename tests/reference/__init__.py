"""The field and the picture again, in double, sharing nothing with the kernels."""
