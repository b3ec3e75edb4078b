"""The lhgudhi command."""
