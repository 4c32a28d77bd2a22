"""Quality on a folder of Gagolewski's clustering benchmark suite."""
