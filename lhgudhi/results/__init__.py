"""What every result shares: lookup by word, frames, export."""
