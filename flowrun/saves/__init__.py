"""Characters, saved alike by the terminal and the page. templates/page/saves is the page's half."""
