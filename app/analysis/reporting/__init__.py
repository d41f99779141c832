"""The report: one page with every analysis of the data at hand. `building.py` puts its sections together."""
