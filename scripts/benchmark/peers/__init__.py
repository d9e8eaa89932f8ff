"""Other Python packages on the same jobs, each in an environment and a process of its own."""
