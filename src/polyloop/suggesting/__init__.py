"""From the measurements so far to the next experiments."""
