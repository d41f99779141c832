"""An experiment server and model fitter for word-learning research."""
