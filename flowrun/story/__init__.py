"""Stories as written: reading and writing the Twine containers, with no knowledge of what passages mean."""
