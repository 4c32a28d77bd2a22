"""Fits the selector of ``clust auto`` on generated data."""
