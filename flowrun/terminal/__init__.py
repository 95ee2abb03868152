"""flowrun as people meet it at a terminal."""
