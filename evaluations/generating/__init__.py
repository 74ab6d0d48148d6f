"""Makes folders of mixed files from written sources."""
