"""Real R: installing it, and talking to it in a worker process."""
