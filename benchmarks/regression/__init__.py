"""Benchmarks of `vflow check`: `accuracy` on the corpus, and `speed`."""
