"""Fitting learners to episodes, and comparing them."""
