"""``parity grade``: run course solutions, replay their choices, and report the marks."""
