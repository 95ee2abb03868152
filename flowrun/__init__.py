"""Play, check and print tabletop rule procedures and Twine stories."""
