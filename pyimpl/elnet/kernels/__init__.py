"""glmnet's compiled loops. ``schedule`` decides what is updated when; the rest is arithmetic."""
