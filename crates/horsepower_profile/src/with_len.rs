//! An iterator adaptor that adds a known length.

/// An iterator whose length is known, though its type cannot tell.
pub(crate) struct WithLen<Items> {
    pub(crate) items: Items,
    pub(crate) len: usize,
}

impl<Items: Iterator> Iterator for WithLen<Items> {
    type Item = Items::Item;

    fn next(&mut self) -> Option<Self::Item> {
        self.items.next().inspect(|_| self.len -= 1)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len, Some(self.len))
    }

    /// Nested iterators are much faster this way than through `next`.
    fn fold<Sum, Add: FnMut(Sum, Self::Item) -> Sum>(self, start: Sum, add: Add) -> Sum {
        self.items.fold(start, add)
    }
}

impl<Items: DoubleEndedIterator> DoubleEndedIterator for WithLen<Items> {
    fn next_back(&mut self) -> Option<Self::Item> {
        self.items.next_back().inspect(|_| self.len -= 1)
    }
}

impl<Items: Iterator> ExactSizeIterator for WithLen<Items> {}
