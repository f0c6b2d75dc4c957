# Marks the top of a library of operators, whose shared files are found by name.
