"""The directed message-passing network of Antoniuk et al., on the periodic cell."""
