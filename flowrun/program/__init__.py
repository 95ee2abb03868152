"""What a story means, whatever story format it was written in."""
