"""What stands for the link of a point."""
