//! The program's allocator. An audit makes hundreds of thousands of small, short-lived blocks.
//!
//! They are cut from one region of huge pages, and reused through lists that need no lock. Large
//! blocks, and all others once the region is used up, are the system's. So the region's size bounds
//! the memory that can be wasted, as it is when a thread ends, or frees what another made.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr::{self, NonNull};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustix::mm::{self, Advice, MapFlags, ProtFlags};

const HUGE_PAGE: usize = 2 << 20;
const REGION_SIZE: usize = 16 * HUGE_PAGE;
/// A thread takes so much of the region at a time.
const STRIP: usize = 64 << 10;
const LARGEST: usize = 16 << 10;
/// Every size is a multiple of it.
const ALIGNMENT: usize = 16;
const CLASSES: usize = Class::of_size(LARGEST).number + 1;

/// The blocks of one size.
#[derive(Clone, Copy)]
struct Class {
    number: usize,
    size: usize,
}

impl Class {
    /// Sizes go up by [`ALIGNMENT`] to 512 bytes, and then by four steps to each doubling.
    #[inline]
    const fn of_size(size: usize) -> Self {
        if size <= 512 {
            let number = size.div_ceil(ALIGNMENT);
            return Self { number, size: number * ALIGNMENT };
        }
        let step_bits = (size - 1).ilog2() as usize - 2;
        let steps = ((size - 1) >> step_bits) + 1;
        Self { number: step_bits * 4 + steps, size: steps << step_bits }
    }

    #[inline]
    fn of(layout: Layout) -> Option<Self> {
        (layout.size() <= LARGEST && layout.align() <= ALIGNMENT)
            .then(|| Self::of_size(layout.size()))
    }
}

struct Region {
    start: usize,
    taken: AtomicUsize,
}

/// `None` if the system gave none.
static REGION: OnceLock<Option<Region>> = OnceLock::new();

impl Region {
    fn map() -> Option<Self> {
        let (length, access) = (REGION_SIZE + HUGE_PAGE, ProtFlags::READ | ProtFlags::WRITE);
        // SAFETY: a new mapping, at an address of the system's choice, overlaps nothing.
        let mapped =
            unsafe { mm::mmap_anonymous(ptr::null_mut(), length, access, MapFlags::PRIVATE) };
        let start = mapped.ok()?.map_addr(|it| it.next_multiple_of(HUGE_PAGE));
        // SAFETY: the range lies in that mapping, and this advice changes no content.
        let _ = unsafe { mm::madvise(start, REGION_SIZE, Advice::LinuxHugepage) };
        Some(Self { start: start.expose_provenance(), taken: AtomicUsize::new(0) })
    }

    /// The address of [`STRIP`] bytes that nobody else has.
    #[cold]
    fn take_strip() -> Option<usize> {
        let region = REGION.get_or_init(Self::map).as_ref()?;
        let next = |taken| (taken < REGION_SIZE).then_some(taken + STRIP);
        Some(
            region.start
                + region.taken.fetch_update(Ordering::Relaxed, Ordering::Relaxed, next).ok()?,
        )
    }

    #[inline]
    fn holds(block: *mut u8) -> bool {
        matches!(REGION.get(), Some(Some(it)) if block.addr().wrapping_sub(it.start) < REGION_SIZE)
    }
}

/// A free block. It holds the next of its class.
type Link = Option<NonNull<u8>>;

/// What one thread has in hand. It has no destructor, so it can be used while the thread ends.
struct Stock {
    free: [Cell<Link>; CLASSES],
    /// Where the uncut rest of its strip starts, and its length.
    rest: Cell<(usize, usize)>,
}

thread_local! {
    static STOCK: Stock =
        const { Stock { free: [const { Cell::new(None) }; CLASSES], rest: Cell::new((0, 0)) } };
}

impl Stock {
    #[inline]
    fn take(&self, Class { number, size }: Class) -> Option<*mut u8> {
        if let Some(block) = self.free[number].get() {
            // SAFETY: `put` wrote a link there, and nobody has had the block since.
            self.free[number].set(unsafe { block.cast().read() });
            return Some(block.as_ptr());
        }
        let (start, length) = match self.rest.get() {
            rest if rest.1 >= size => rest,
            _ => (Region::take_strip()?, STRIP),
        };
        self.rest.set((start + size, length - size));
        Some(ptr::with_exposed_provenance_mut(start))
    }

    /// # Safety
    /// Some thread took `block` for `class`, and it is no longer in use.
    #[inline]
    unsafe fn put(&self, block: *mut u8, class: Class) {
        let next = self.free[class.number].replace(NonNull::new(block));
        // SAFETY: every block is large enough and aligned for a link.
        unsafe { block.cast::<Link>().write(next) }
    }
}

pub struct Heap;

// SAFETY: a block of the region is cut once, from a strip that one thread has, and after that it is
// either in use or on one list. Its address tells it from the system's, and its layout gives its class.
unsafe impl GlobalAlloc for Heap {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let own = Class::of(layout).and_then(|class| STOCK.with(|it| it.take(class)));
        // SAFETY: here and below, what our caller promised is what the system asks for.
        own.unwrap_or_else(|| unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        unsafe { System.alloc_zeroed(layout) }
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match Region::holds(block) {
            true => STOCK.with(|it| unsafe { it.put(block, Class::of_size(layout.size())) }),
            false => unsafe { System.dealloc(block, layout) },
        }
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if !Region::holds(block) {
            return unsafe { System.realloc(block, layout, size) };
        }
        if Class::of_size(size).number == Class::of_size(layout.size()).number {
            return block;
        }
        // SAFETY: the caller promised that this is a layout, and the two blocks are apart.
        unsafe {
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                ptr::copy_nonoverlapping(block, moved, size.min(layout.size()));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_size_fits_its_class_and_each_class_has_one_size() {
        let mut last = Class { number: 0, size: 0 };
        for size in 1..=2 * LARGEST {
            let class = Class::of_size(size);
            let expected = if size <= last.size {
                (last.number, last.size)
            } else {
                (last.number + 1, class.size)
            };
            assert_eq!((class.number, class.size), expected, "{size}");
            assert!(class.size >= size && class.size.is_multiple_of(ALIGNMENT), "{size}");
            last = class;
        }
    }

    /// The tests of the program run on this allocator too.
    #[test]
    fn blocks_keep_their_content_between_threads_and_after_the_region_is_used_up() {
        let churn = |seed: usize, mut blocks: Vec<Vec<u8>>| {
            for step in 0..20_000 {
                let chance = (seed + step).wrapping_mul(0x9E37_79B9) >> 7;
                let at = chance % blocks.len();
                let (block, mark) = (&mut blocks[at], at as u8);
                assert!(*block == vec![mark; block.len()]);
                block.resize((chance % (2 * LARGEST)) >> (chance % 3), mark);
                block.shrink_to_fit();
            }
            blocks
        };
        let mut sets = vec![vec![Vec::new(); 2500]; 4];
        for round in 0..3 {
            let start = |(own, set)| std::thread::spawn(move || churn(round * 7 + own, set));
            let threads: Vec<_> = sets.into_iter().enumerate().map(start).collect();
            sets = threads.into_iter().map(|it| it.join().unwrap()).collect();
            assert!(
                round > 0 || sets.iter_mut().flatten().any(|it| Region::holds(it.as_mut_ptr()))
            );
        }
        assert!(Region::take_strip().is_none());
    }

    #[test]
    fn a_block_may_ask_for_a_wider_alignment() {
        #[repr(align(64))]
        struct Wide(u8);
        let blocks: Vec<_> = (0..99).map(|it| Box::new(Wide(it))).collect();
        assert!(blocks.iter().all(|it| ptr::from_ref(&it.0).addr().is_multiple_of(64)));
    }
}
