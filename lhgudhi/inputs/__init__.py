"""What users pass in: files, live objects, GUDHI complexes."""
