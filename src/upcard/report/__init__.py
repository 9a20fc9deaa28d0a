"""Everything that is drawn for people: terminal tables, web pages, pictures and plots."""
