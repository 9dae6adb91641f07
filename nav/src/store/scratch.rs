//! Working memory that lives inside a value without being part of it.

/// Keeps buffers warm between edits. A clone starts with empty ones.
#[derive(Default)]
pub(crate) struct Scratch<T>(pub T);

impl<T: Default> Clone for Scratch<T> {
    fn clone(&self) -> Self {
        Self(T::default())
    }
}
