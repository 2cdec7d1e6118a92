"""CUDA's runtime, driver and device builtins."""
