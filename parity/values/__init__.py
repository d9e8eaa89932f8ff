"""R's values as plain trees, and their translation to and from Python and JSON."""
