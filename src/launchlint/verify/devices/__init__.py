"""What runs in the child process that has the device."""
