//! The program's allocator. An audit makes hundreds of thousands of small, short-lived blocks.
//!
//! They are cut from one region of huge pages, and reused through lists that need no lock. Larger
//! blocks come from there too, and all threads share their lists. Huge blocks, and all others once the
//! region is used up, are the system's. So the region's size bounds the memory that can be wasted, as
//! it is when a thread ends, or frees what another made.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use prefetch_index::prefetch_index;
use rustix::mm::{self, Advice, MapFlags, ProtFlags};

const HUGE_PAGE: usize = 2 << 20;
const REGION_SIZE: usize = 16 * HUGE_PAGE;
/// A thread takes so much of the region at a time.
const STRIP: usize = 64 << 10;
const LARGEST_IN_STRIP: usize = 16 << 10;
const LARGEST: usize = 1 << 20;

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

    /// The inverse of [`Self::of_size`], above 512 bytes.
    const fn numbered(number: usize) -> Self {
        Self { number, size: ((number - 1) % 4 + 5) << ((number - 5) / 4) }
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

    /// The address of `size` bytes that nobody else has.
    fn take(size: usize) -> Option<usize> {
        let region = REGION.get_or_init(Self::map).as_ref()?;
        let next = |taken| Some(taken + size).filter(|&end| end <= REGION_SIZE);
        let taken = region.taken.fetch_update(Ordering::Relaxed, Ordering::Relaxed, next);
        Some(region.start + taken.ok()?)
    }

    fn is_used_up() -> bool {
        let is_full = |it: &Region| it.taken.load(Ordering::Relaxed) + STRIP > REGION_SIZE;
        REGION.get().is_some_and(|region| region.as_ref().is_none_or(is_full))
    }

    #[inline]
    fn holds(block: *mut u8) -> bool {
        matches!(REGION.get(), Some(Some(it)) if block.addr().wrapping_sub(it.start) < REGION_SIZE)
    }
}

/// A free block. It holds the next of its class.
type Link = Option<NonNull<u8>>;

/// The free blocks of each class.
struct Lists([Cell<Link>; CLASSES]);

// SAFETY: nobody but their list has the blocks, and they belong to no thread.
unsafe impl Send for Lists {}

impl Lists {
    const fn new() -> Self {
        Self([const { Cell::new(None) }; CLASSES])
    }

    #[inline]
    fn take(&self, class: Class) -> Option<*mut u8> {
        let block = self.0[class.number].get()?;
        // SAFETY: `put` wrote a link there, and nobody has had the block since.
        let next: Link = unsafe { block.cast().read() };
        self.0[class.number].set(next);
        let none_of_next = NonNull::slice_from_raw_parts(next.unwrap_or(block), 0);
        // SAFETY: an empty slice asks only for an address that is not null.
        prefetch_index(unsafe { none_of_next.as_ref() }, 0);
        Some(block.as_ptr())
    }

    /// # Safety
    /// Some thread took `block` for `class`, and it is no longer in use.
    #[inline]
    unsafe fn put(&self, block: *mut u8, class: Class) {
        let next = self.0[class.number].replace(NonNull::new(block));
        // SAFETY: every block is large enough and aligned for a link.
        unsafe { block.cast::<Link>().write(next) }
    }
}

/// Those of the blocks that are too large for a strip.
fn shared_lists() -> MutexGuard<'static, Lists> {
    static LISTS: Mutex<Lists> = Mutex::new(Lists::new());
    LISTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What one thread has in hand. It has no destructor, so it can be used while the thread ends.
struct Stock {
    free: Lists,
    /// Where the uncut rest of its strip starts, and its length.
    rest: Cell<(usize, usize)>,
}

thread_local! {
    static STOCK: Stock = const { Stock { free: Lists::new(), rest: Cell::new((0, 0)) } };
}

impl Stock {
    #[inline]
    fn cut(&self, size: usize) -> Option<*mut u8> {
        let (start, length) = match self.rest.get() {
            rest if rest.1 >= size => rest,
            _ => new_strip()?,
        };
        self.rest.set((start + size, length - size));
        Some(ptr::with_exposed_provenance_mut(start))
    }
}

/// Its address and length. A large block that is free serves as one, and is never whole again.
#[cold]
fn new_strip() -> Option<(usize, usize)> {
    // By then most blocks come this way, and must not wait for the lock.
    if Region::is_used_up() {
        return None;
    }
    let mut large = (Class::of_size(LARGEST_IN_STRIP).number + 1..CLASSES).map(Class::numbered);
    let free = shared_lists();
    let reused = large.find_map(|it| Some((free.take(it)?.expose_provenance(), it.size)));
    reused.or_else(|| Some((Region::take(STRIP)?, STRIP)))
}

#[cold]
fn take_large(class: Class) -> Option<*mut u8> {
    let reused = shared_lists().take(class);
    reused.or_else(|| Region::take(class.size).map(ptr::with_exposed_provenance_mut))
}

#[inline]
fn take(layout: Layout) -> Option<*mut u8> {
    match Class::of(layout)? {
        class if class.size > LARGEST_IN_STRIP => take_large(class),
        class => STOCK.with(|it| it.free.take(class).or_else(|| it.cut(class.size))),
    }
}

pub struct Heap;

// SAFETY: each byte of the region is at any time in one block or in the rest of one strip, and each
// block is either in use or on one list. Its address tells it from the system's, and its layout
// gives its class.
unsafe impl GlobalAlloc for Heap {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: here and below, what our caller promised is what the system asks for.
        take(layout).unwrap_or_else(|| unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        let Some(block) = take(layout) else {
            return unsafe { System.alloc_zeroed(layout) };
        };
        // SAFETY: the block is ours, and at least so long.
        unsafe { block.write_bytes(0, layout.size()) };
        block
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match Class::of_size(layout.size()) {
            _ if !Region::holds(block) => unsafe { System.dealloc(block, layout) },
            class if class.size > LARGEST_IN_STRIP => unsafe { shared_lists().put(block, class) },
            class => STOCK.with(|it| unsafe { it.free.put(block, class) }),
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
            assert!(size <= 512 || Class::numbered(class.number).size == class.size, "{size}");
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
                block.resize((chance % (2 * LARGEST_IN_STRIP)) >> (chance % 3), mark);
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
        assert!(Region::is_used_up() && Region::take(STRIP).is_none());
    }

    #[test]
    fn a_reused_block_is_zeroed_on_request() {
        for size in [1, 100, LARGEST_IN_STRIP + 1, LARGEST + 1] {
            drop(std::hint::black_box(vec![7_u8; size]));
            assert!(std::hint::black_box(vec![0_u8; size]).iter().all(|&it| it == 0), "{size}");
        }
    }

    #[test]
    fn a_block_may_ask_for_a_wider_alignment() {
        #[repr(align(64))]
        struct Wide(u8);
        let blocks: Vec<_> = (0..99).map(|it| Box::new(Wide(it))).collect();
        assert!(blocks.iter().all(|it| ptr::from_ref(&it.0).addr().is_multiple_of(64)));
    }
}
