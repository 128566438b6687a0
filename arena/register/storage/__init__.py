"""`register.sqlite`: its tables, and all the SQL that reads and writes them."""
