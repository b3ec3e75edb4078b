"""The pages, served on this computer and computed as they are asked for."""
