"""From a table's rows to episodes: what a command calls DATA, checked, with its exclusions applied."""
