//! Rows, details and previews as styled cells.
