//! Tables with typed columns.
