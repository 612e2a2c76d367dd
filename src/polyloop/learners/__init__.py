"""The learning methods. They see standardised arrays, and know nothing of units or files."""
