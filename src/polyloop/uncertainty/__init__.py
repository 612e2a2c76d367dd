"""How far a prediction can be trusted: intervals, the domain and nearest neighbours."""
