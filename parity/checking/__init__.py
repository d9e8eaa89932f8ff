"""Anyone's port beside R: running it safely, judging it, and saying why it differs."""
