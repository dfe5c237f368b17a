"""Screenshot regression checks: baselines, their comparison, the project file and the pytest plugin."""
