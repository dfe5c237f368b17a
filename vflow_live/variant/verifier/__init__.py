"""Checks any stylesheet on a page. `verify.py` is the way in."""
