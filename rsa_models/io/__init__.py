"""Reading users' files, saying what is wrong with them, and writing tables safely."""
