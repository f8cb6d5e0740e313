"""All that depends on the operating system or on SQLite: private files, locks, processes and databases."""
