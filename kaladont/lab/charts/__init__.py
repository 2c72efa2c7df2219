"""The figures of a report, and that of `compare`."""
