"""The link at a positive radius, which sees the shape of a dense sample."""
