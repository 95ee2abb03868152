"""What printed forms share, such as paper and type, and the cards, the book and the map."""
