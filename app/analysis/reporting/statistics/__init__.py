"""The papers' statistics, on loaded tables."""
