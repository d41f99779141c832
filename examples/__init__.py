"""The example studies, which the console offers in its gallery."""
