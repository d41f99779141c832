"""The database, which holds all state: studies and their stimuli, runs and their events."""
