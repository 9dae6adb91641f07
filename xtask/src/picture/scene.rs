//! Lit triangles seen through a camera.
