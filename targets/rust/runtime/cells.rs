// Shared cells, which take little stack to drop however long a chain they form.
//
// Fields are dropped in order, so two empty ones around the value count how deep the dropping is.
// A cell that would go too deep waits in a queue, which the outermost one empties.

/// A shared, immutable value, like `Rc`.
pub struct Ref<T: 'static>(Rc<Counted<T>>);

struct Counted<T>(Descent, T, Ascent);
struct Descent;
struct Ascent;

const MAX_DROP_DEPTH: u32 = 100;

thread_local! {
    static DROP_DEPTH: Cell<u32> = const { Cell::new(0) };
    static HAS_WAITING: Cell<bool> = const { Cell::new(false) };
    static WAITING: RefCell<Vec<Rc<dyn Any>>> = RefCell::new(Vec::new());
}

#[inline]
fn drop_depth() -> u32 {
    DROP_DEPTH.with(Cell::get)
}

impl Drop for Descent {
    #[inline]
    fn drop(&mut self) {
        DROP_DEPTH.with(|depth| depth.set(depth.get() + 1));
    }
}

impl Drop for Ascent {
    #[inline]
    fn drop(&mut self) {
        if HAS_WAITING.with(Cell::get) && drop_depth() == 1 {
            drop_waiting();
        }
        DROP_DEPTH.with(|depth| depth.set(depth.get() - 1));
    }
}

#[cold]
fn drop_waiting() {
    while let Ok(Some(cell)) = WAITING.try_with(|waiting| waiting.borrow_mut().pop()) {
        drop(cell);
    }
    HAS_WAITING.with(|has_waiting| has_waiting.set(false));
}

#[cold]
fn drop_later(cell: Rc<dyn Any>) {
    HAS_WAITING.with(|has_waiting| has_waiting.set(true));
    let _ = WAITING.try_with(|waiting| waiting.borrow_mut().push(cell));
}

impl<T> Drop for Ref<T> {
    #[inline]
    fn drop(&mut self) {
        if Rc::strong_count(&self.0) == 1 && drop_depth() > MAX_DROP_DEPTH {
            drop_later(self.0.clone());
        }
    }
}

impl<T> Ref<T> {
    #[inline]
    pub fn new(value: T) -> Self {
        Ref(Rc::new(Counted(Descent, value, Ascent)))
    }

    /// Whether the two are one cell.
    pub fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Clone for Ref<T> {
    #[inline]
    fn clone(&self) -> Self {
        Ref(self.0.clone())
    }
}

impl<T> Deref for Ref<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0 .1
    }
}

impl<T> From<T> for Ref<T> {
    fn from(value: T) -> Self {
        Ref::new(value)
    }
}
