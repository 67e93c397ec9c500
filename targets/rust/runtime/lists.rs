// Lists: views of a shared ring of items, which is changed in place when one view alone holds it.

/// An immutable sequence, which is cheap to clone.
pub struct List<T: 'static> {
    ring: Option<Ref<VecDeque<T>>>,
    start: usize,
    length: usize,
}

impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        List { ring: self.ring.clone(), start: self.start, length: self.length }
    }
}

impl<T> From<Vec<T>> for List<T> {
    fn from(items: Vec<T>) -> Self {
        List { start: 0, length: items.len(), ring: Some(Ref::new(items.into())) }
    }
}

impl<T> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Vec::from_iter(items).into()
    }
}

/// The index, from 0, of a position among so many items or characters.
#[inline]
fn index_of(position: f64, length: usize) -> Option<usize> {
    let whole = position as i64;
    let index = (whole as u64).wrapping_sub(1);
    if whole as f64 == position && index < length as u64 {
        return Some(index as usize);
    }
    None
}

#[cold]
fn bad_position(kind: &str, position: f64, length: usize) -> Failure {
    let fault = if is_whole(position) { "range" } else { "fraction" };
    failed_with(&format!("{kind}-{fault}"), &[position, length as f64])
}

impl<T: Clone> List<T> {
    pub fn new() -> Self {
        List { ring: None, start: 0, length: 0 }
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> + ExactSizeIterator {
        (0..self.length).map(|index| self.get(index))
    }

    #[inline]
    fn get(&self, index: usize) -> &T {
        &present(&self.ring)[self.start + index]
    }

    #[inline]
    pub(crate) fn at(&self, index: usize) -> T {
        self.get(index).clone()
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        let is_shared = matches!((&self.ring, &other.ring), (Some(a), Some(b)) if a.is(b));
        is_shared && self.start == other.start && self.length == other.length
    }

    pub(crate) fn room(count: usize) -> Outcome<Self> {
        let mut items = Vec::new();
        // A short list gets its ring with its first item, if it ever has one.
        if count <= 8 {
            return Ok(List::new());
        }
        match items.try_reserve_exact(count) {
            Ok(()) => Ok(items.into()),
            Err(_) => Err(no_memory()),
        }
    }

    #[inline]
    pub(crate) fn item(&self, position: f64) -> Outcome<T> {
        match index_of(position, self.length) {
            Some(index) => Ok(self.at(index)),
            None => Err(bad_position("item", position, self.length)),
        }
    }

    pub(crate) fn head(&self) -> Outcome<T> {
        if self.length == 0 {
            return Err(failed("head-empty", &[]));
        }
        Ok(self.at(0))
    }

    pub(crate) fn rest(mut self) -> Self {
        self.start += 1;
        self.length -= 1;
        self
    }

    pub(crate) fn tail(self) -> Outcome<Self> {
        if self.length == 0 {
            return Err(failed("tail-empty", &[]));
        }
        Ok(self.rest())
    }

    pub(crate) fn slice(mut self, first: f64, last: f64) -> Self {
        let skipped = (first.ceil() as usize).max(1) - 1;
        let end = (last as usize).min(self.length);
        if first.is_nan() || skipped >= end {
            return List::new();
        }
        self.start += skipped;
        self.length = end - skipped;
        self
    }

    /// The ring, which then holds this list's items and no others, and belongs to it alone.
    #[inline]
    fn own(&mut self) -> &mut VecDeque<T> {
        match &self.ring {
            Some(ring) if Rc::strong_count(&ring.0) == 1 => {}
            _ => self.copy(),
        }
        let Some(ring) = &mut self.ring else { misread() };
        let Some(Counted(_, ring, _)) = Rc::get_mut(&mut ring.0) else { misread() };
        while self.start > 0 {
            ring.pop_front();
            self.start -= 1;
        }
        while ring.len() > self.length {
            ring.pop_back();
        }
        ring
    }

    fn copy(&mut self) {
        let mut items = Vec::with_capacity(self.length + 4);
        for index in 0..self.length {
            items.push(self.at(index));
        }
        *self = items.into();
    }

    #[inline]
    pub(crate) fn append(mut self, item: T) -> Self {
        self.own().push_back(item);
        self.length += 1;
        self
    }

    pub(crate) fn prepend(mut self, item: T) -> Self {
        self.own().push_front(item);
        self.length += 1;
        self
    }

    #[inline]
    pub(crate) fn replace(mut self, position: f64, item: T) -> Self {
        if let Some(index) = index_of(position, self.length) {
            self.own()[index] = item;
        }
        self
    }

    /// The shorter list is added to the longer.
    pub(crate) fn concatenate(mut self, mut right: Self) -> Outcome<Self> {
        let is_left = self.length >= right.length;
        let (longer, shorter) = if is_left { (&mut self, &right) } else { (&mut right, &self) };
        let count = shorter.length;
        if count > 0 {
            let ring = longer.own();
            if ring.try_reserve(count).is_err() {
                return Err(no_memory());
            }
            for index in 0..count {
                if is_left {
                    ring.push_back(shorter.at(index));
                } else {
                    ring.push_front(shorter.at(count - 1 - index));
                }
            }
            longer.length += count;
        }
        Ok(if is_left { self } else { right })
    }

    pub(crate) fn repeat(item: T, count: f64) -> Outcome<Self> {
        let count = count_to(count)?;
        let mut items = List::room(count)?;
        for _ in 0..count {
            items = items.append(item.clone());
        }
        Ok(items)
    }
}

pub fn numbers_from(mut start: f64, end: f64) -> Outcome<List<f64>> {
    let count = count_to((end - start).floor() + 1.0)?;
    let mut numbers = List::room(count)?;
    for _ in 0..count {
        numbers = numbers.append(start);
        start += 1.0;
    }
    Ok(numbers)
}
