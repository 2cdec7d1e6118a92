"""OpenCL's host API and builtins."""
