"""Finding the table and the rows that a question is about, by its words alone."""
