"""Many jobs, each in a process that may crash or hang, here or on a Dask cluster. See docs/many-jobs.md."""
