"""Turning monomers into repeat units, by the rules in `rules.toml`."""
