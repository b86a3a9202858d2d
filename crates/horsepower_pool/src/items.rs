//! Data that a loop can hand out in disjoint parts.
#![expect(unsafe_code, reason = "threads borrow disjoint parts of one slice")]

use std::marker::PhantomData;
use std::ops::Range;
use std::slice;

/// Data that [`Pool::for_each_mut`](crate::Pool::for_each_mut) can split between jobs.
///
/// | Data | A job gets |
/// |---|---|
/// | `&mut [T]`, `&mut Vec<T>` | `&mut [T]` |
/// | `&[T]`, `&Vec<T>` | `&[T]` |
/// | [`Chunked`] | the elements of its whole chunks, as one slice |
/// | a tuple of up to 12 of these, of equal length | a tuple of their parts |
pub trait Items {
    /// What one job gets.
    type Part;
    /// The form in which threads share the data while the loop runs.
    type Shared: Sync;

    /// The number of items.
    fn item_count(&self) -> usize;

    /// Converts the data into the form that threads share.
    fn share(self) -> Self::Shared;

    /// The items in `range`.
    ///
    /// # Safety
    ///
    /// `range` must lie within the [`item_count`](Self::item_count) of the value that `shared`
    /// came from, and overlap no other range taken from it.
    unsafe fn part(shared: &Self::Shared, range: Range<usize>) -> Self::Part;
}

/// A mutable slice while its parts are handed out.
pub struct SharedSlice<'a, T> {
    first: *mut T,
    len: usize,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: each element is lent to one thread only, which is what `T: Send` allows.
unsafe impl<T: Send> Sync for SharedSlice<'_, T> {}

impl<'a, T: Send> Items for &'a mut [T] {
    type Part = &'a mut [T];
    type Shared = SharedSlice<'a, T>;

    fn item_count(&self) -> usize {
        self.len()
    }

    fn share(self) -> Self::Shared {
        SharedSlice {
            len: self.len(),
            first: self.as_mut_ptr(),
            borrow: PhantomData,
        }
    }

    unsafe fn part(shared: &Self::Shared, range: Range<usize>) -> Self::Part {
        // Checked, so that a wrapper with a wrong `item_count` cannot reach past the slice.
        assert!(range.start <= range.end && range.end <= shared.len);
        // SAFETY: the range is in bounds, and the caller lends each element once.
        unsafe { slice::from_raw_parts_mut(shared.first.add(range.start), range.len()) }
    }
}

impl<'a, T: Sync> Items for &'a [T] {
    type Part = &'a [T];
    type Shared = &'a [T];

    fn item_count(&self) -> usize {
        self.len()
    }

    fn share(self) -> Self::Shared {
        self
    }

    unsafe fn part(shared: &Self::Shared, range: Range<usize>) -> Self::Part {
        &shared[range]
    }
}

/// Lets a vector be passed where its slice is meant, since a generic argument is not coerced.
macro_rules! items_for_vector {
    ($vector:ty => $slice:ty, $bound:ident) => {
        impl<'a, T: $bound> Items for $vector {
            type Part = $slice;
            type Shared = <$slice as Items>::Shared;

            fn item_count(&self) -> usize {
                self.len()
            }

            fn share(self) -> Self::Shared {
                <$slice as Items>::share(self)
            }

            unsafe fn part(shared: &Self::Shared, range: Range<usize>) -> Self::Part {
                // SAFETY: the caller's promise holds for the slice too.
                unsafe { <$slice as Items>::part(shared, range) }
            }
        }
    };
}

items_for_vector!(&'a mut Vec<T> => &'a mut [T], Send);
items_for_vector!(&'a Vec<T> => &'a [T], Sync);

/// Data in which an item is a run of elements, such as one block's output words.
///
/// ```
/// # use horsepower_pool::{Chunked, Pool, Settings, Stage};
/// # let pool = Pool::new(horsepower_topology::Topology::detect(), Settings::with_threads(2))?;
/// let shades = vec![10_u8, 20, 30];
/// let mut pixels = vec![0_u8; 3 * 640];
/// let rows = (&shades, Chunked::new(&mut pixels, 640));
/// pool.for_each_mut(&Stage::new("fill"), rows, |_, (shades, pixels)| {
///     for (row, &shade) in pixels.chunks_mut(640).zip(shades) {
///         row.fill(shade);
///     }
/// });
/// assert_eq!(pixels[640], 20);
/// # Ok::<(), horsepower_pool::SettingsError>(())
/// ```
#[derive(Debug)]
pub struct Chunked<Data> {
    data: Data,
    chunk_len: usize,
    elements: usize,
}

impl<Data: Items> Chunked<Data> {
    /// Makes one item of every `chunk_len` elements. The last item may be shorter.
    ///
    /// # Panics
    ///
    /// If `chunk_len` is zero.
    pub fn new(data: Data, chunk_len: usize) -> Self {
        assert!(chunk_len > 0, "a chunk must hold at least one element");
        Self {
            elements: data.item_count(),
            data,
            chunk_len,
        }
    }
}

impl<Data: Items> Items for Chunked<Data> {
    type Part = Data::Part;
    type Shared = Chunked<Data::Shared>;

    fn item_count(&self) -> usize {
        self.elements.div_ceil(self.chunk_len)
    }

    fn share(self) -> Self::Shared {
        Chunked {
            data: self.data.share(),
            chunk_len: self.chunk_len,
            elements: self.elements,
        }
    }

    unsafe fn part(shared: &Self::Shared, range: Range<usize>) -> Self::Part {
        let element = |item: usize| item.saturating_mul(shared.chunk_len).min(shared.elements);
        // SAFETY: disjoint items are disjoint elements, and `element` stays in bounds.
        unsafe { Data::part(&shared.data, element(range.start)..element(range.end)) }
    }
}

macro_rules! items_for_tuple {
    ($($member:ident $index:tt),+) => {
        impl<$($member: Items),+> Items for ($($member,)+) {
            type Part = ($($member::Part,)+);
            type Shared = ($($member::Shared,)+);

            fn item_count(&self) -> usize {
                let counts = [$(self.$index.item_count()),+];
                assert!(
                    counts.iter().all(|&count| count == counts[0]),
                    "a loop's data must have equal item counts, not {counts:?}"
                );
                counts[0]
            }

            fn share(self) -> Self::Shared {
                ($(self.$index.share(),)+)
            }

            unsafe fn part(shared: &Self::Shared, range: Range<usize>) -> Self::Part {
                // SAFETY: every member has the tuple's item count, so the caller's promise holds.
                unsafe { ($($member::part(&shared.$index, range.clone()),)+) }
            }
        }
    };
}

/// Implements [`Items`] for the tuple before the semicolon and for each longer one.
macro_rules! items_for_tuples {
    ($($member:ident $index:tt),+;) => {
        items_for_tuple!($($member $index),+);
    };
    ($($member:ident $index:tt),+; $next:ident $next_index:tt $($rest:tt)*) => {
        items_for_tuple!($($member $index),+);
        items_for_tuples!($($member $index,)+ $next $next_index; $($rest)*);
    };
}

items_for_tuples!(A 0; B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);

/// Turns a loop body over parts of `data` into one over ranges, and counts the items.
///
/// # Safety
///
/// The returned body must be called with disjoint ranges within the returned count.
pub(crate) unsafe fn over_ranges<Data: Items>(
    data: Data,
    body: impl Fn(usize, Data::Part) + Sync,
) -> (usize, impl Fn(Range<usize>) + Sync) {
    let count = data.item_count();
    let shared = data.share();
    (count, move |range| {
        // SAFETY: the caller passes disjoint ranges within `count`.
        body(range.start, unsafe { Data::part(&shared, range) });
    })
}
