"""vflow-live."""
