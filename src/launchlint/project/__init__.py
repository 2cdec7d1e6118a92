"""Which files are read, and with which flags."""
