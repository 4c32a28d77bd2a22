//! Files to and from tables.
