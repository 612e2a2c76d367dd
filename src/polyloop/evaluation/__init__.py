"""Score methods on rows that they were not trained on."""
