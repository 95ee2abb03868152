"""Themes: the fonts, colours, furniture and words that paper, the page and the site share."""
