"""The reference experiments."""
