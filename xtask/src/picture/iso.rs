//! Tile maps in isometric view.
