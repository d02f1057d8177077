"""From a table and a plan for its columns to samples."""
