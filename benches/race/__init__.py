"""The race of clust against its peers. See benches/README.md."""
