//! An output buffer that can be written past its end, so that a code of any length takes one fixed store.

use super::block::BLOCK;

/// The most that one use of [`Buffer::window`] may add.
pub const WINDOW: usize = 256;

/// With room for a whole block to be stored at its last byte.
pub type Window = [u8; WINDOW + BLOCK];

#[derive(Default)]
pub struct Buffer {
    /// Longer than the content. Reusing a buffer saves zeroing this again.
    room: Vec<u8>,
    len: usize,
}

impl Buffer {
    pub fn bytes(&self) -> &[u8] {
        &self.room[..self.len]
    }

    pub const fn len(&self) -> usize {
        self.len
    }

    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    pub fn extend(&mut self, bytes: &[u8]) {
        self.spare(bytes.len()).copy_from_slice(bytes);
        self.len += bytes.len();
    }

    /// The bytes after the content. [`Self::advance`] makes some of them content.
    #[inline]
    pub fn window(&mut self) -> &mut Window {
        self.spare(size_of::<Window>()).try_into().expect("the length was asked for")
    }

    pub const fn advance(&mut self, len: usize) {
        self.len += len;
    }

    #[inline]
    fn spare(&mut self, len: usize) -> &mut [u8] {
        let end = self.len + len;
        if self.room.len() < end {
            self.grow(end);
        }
        &mut self.room[self.len..end]
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        self.room.resize(len + len / 2, 0);
    }
}
