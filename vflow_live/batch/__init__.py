"""`vflow batch`: many pages, on local processes or a Dask cluster, into one report."""
