"""Who is in the class: how people are read from a sheet, told apart, and brought into the register."""
