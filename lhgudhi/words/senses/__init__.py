"""The senses of a word."""
