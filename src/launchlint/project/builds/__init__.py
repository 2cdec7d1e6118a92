"""Flags from a Makefile, CMakeLists.txt or setup.py, which are evaluated and never run."""
