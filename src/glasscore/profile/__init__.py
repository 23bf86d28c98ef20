"""Where a run's estimated time goes: summaries, advice, tables, a trace and a report."""
