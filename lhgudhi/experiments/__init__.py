"""Both clusterings side by side, and under noise."""
