"""A folder for each homework, and the files that they share. Students get only what their homework imports."""
