"""What a proof rests on besides bounds, noted while the program runs."""
