"""Tree ensembles: gradient boosting and random forests."""
