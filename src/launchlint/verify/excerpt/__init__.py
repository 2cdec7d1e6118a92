"""A CUDA kernel, cut out of the user's source."""
