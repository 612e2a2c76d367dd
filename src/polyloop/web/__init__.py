"""This package serves the web page and its JSON API."""
