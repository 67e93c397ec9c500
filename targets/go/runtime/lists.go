// Lists: persistent views of arrays that are changed in place.
//
// Writing past either end of what is in use disturbs no other view. Any other write hands the array
// to a newer store, and leaves a note of the old item. So only a list that is read again after a
// change pays for a copy.

// List is an immutable sequence. Its zero value is empty.
type List[T any] struct {
	store         *store[T]
	start, length int
}

type store[T any] struct {
	items []T
	// Nothing is in use before first. The array takes so many more writes, and a constant's none.
	first, writes int
	newer         *store[T]
	index         int
	old           T
}

// ListOf makes a list of a copy of the items.
func ListOf[T any](items ...T) List[T] { return Listed(append([]T(nil), items...)) }

func (list List[T]) Len() int { return list.length }

// Items gives a copy of the items.
func (list List[T]) Items() []T { return append([]T(nil), window(list)...) }

func (list *List[T]) freeze() { *list = Listed(window(*list)) }

func NoItems[T any]() List[T] { return List[T]{} }

// Listed views an array that is never written.
func Listed[T any](items []T) List[T] { return List[T]{&store[T]{items: items}, 0, len(items)} }

func owned[T any](items []T, first int) List[T] {
	made := &store[T]{items: items, first: first, writes: 2*cap(items) + 16}
	return List[T]{made, first, len(items) - first}
}

func Room[T any](count int) List[T] { return owned(make([]T, 0, count), 0) }

// Push is only for a list that is still being made.
func Push[T any](list List[T], item T) List[T] {
	list.store.items = append(list.store.items, item)
	list.length++
	return list
}

// Give an outdated store an array again, by undoing the later writes on a copy.
func revive[T any](stale *store[T]) {
	var notes []*store[T]
	live := stale
	for ; live.newer != nil; live = live.newer {
		notes = append(notes, live)
	}
	items := append([]T(nil), live.items...)
	for at := len(notes) - 1; at >= 0; at-- {
		items[notes[at].index] = notes[at].old
	}
	// Older stores may lead here, and they need all of the array.
	*stale = store[T]{items: items, first: stale.first, writes: 2*len(items) + 16}
}

// The items themselves, until the next write.
func window[T any](list List[T]) []T {
	if list.length == 0 {
		return nil
	}
	if list.store.newer != nil {
		revive(list.store)
	}
	return list.store.items[list.start : list.start+list.length]
}

func At[T any](list List[T], index int) T {
	if list.store.newer != nil {
		revive(list.store)
	}
	return list.store.items[list.start+index]
}

func isPosition(position float64, length int) bool {
	return position >= 1 && position <= float64(length) && float64(int(position)) == position
}

func badPosition(kind string, position float64, length int) *failure {
	key := kind + Choose(IsWhole(position), "-range", "-fraction")
	return failedWith(key, position, float64(length))
}

func Item[T any](list List[T], position float64) T {
	if !isPosition(position, list.length) {
		panic(badPosition("item", position, list.length))
	}
	return At(list, int(position)-1)
}

func Head[T any](list List[T]) T {
	if list.length == 0 {
		panic(failed("head-empty"))
	}
	return At(list, 0)
}

func Tail[T any](list List[T]) List[T] {
	if list.length == 0 {
		panic(failed("tail-empty"))
	}
	return List[T]{list.store, list.start + 1, list.length - 1}
}

func Slice[T any](list List[T], first, last float64) List[T] {
	first, last = math.Max(math.Ceil(first), 1), math.Min(math.Floor(last), float64(list.length))
	if !(first <= last) {
		return List[T]{}
	}
	return List[T]{list.store, list.start + int(first) - 1, int(last-first) + 1}
}

// An array that has grown out of proportion to the list is left behind.
func isWritable[T any](list List[T]) bool {
	return len(window(list)) > 0 && list.store.writes > 0 && len(list.store.items) < 4*list.length+16
}

func copied[T any](list List[T], before, after int) List[T] {
	items := make([]T, before, before+list.length+after)
	return owned(append(items, window(list)...), before)
}

func overwrite[T any](older *store[T], index int, item T) *store[T] {
	newer := &store[T]{items: older.items, first: older.first, writes: older.writes - 1}
	older.items, older.newer, older.index, older.old = nil, newer, index, newer.items[index]
	newer.items[index] = item
	return newer
}

func Append[T any](list List[T], item T) List[T] {
	if !isWritable(list) {
		list = copied(list, 0, list.length/2+2)
	}
	if end := list.start + list.length; end < len(list.store.items) {
		return List[T]{overwrite(list.store, end, item), list.start, list.length + 1}
	}
	return Push(list, item)
}

func Prepend[T any](list List[T], item T) List[T] {
	if list.start == 0 || !isWritable(list) {
		list = copied(list, list.length/2+2, 0)
	}
	start := list.start - 1
	if start >= list.store.first {
		return List[T]{overwrite(list.store, start, item), start, list.length + 1}
	}
	list.store.first, list.store.items[start] = start, item
	return List[T]{list.store, start, list.length + 1}
}

func Replace[T any](list List[T], position float64, item T) List[T] {
	if !isPosition(position, list.length) {
		return list
	}
	if !isWritable(list) {
		list = copied(list, 0, 0)
	}
	list.store = overwrite(list.store, list.start+int(position)-1, item)
	return list
}

// Concatenate adds a much shorter list to the longer one, and else copies both.
func Concatenate[T any](left, right List[T]) List[T] {
	switch {
	case left.length <= right.length/4:
		for items, at := left.Items(), left.length-1; at >= 0; at-- {
			right = Prepend(right, items[at])
		}
		return right
	case right.length <= left.length/4:
		for _, item := range right.Items() {
			left = Append(left, item)
		}
		return left
	}
	items := make([]T, 0, CountTo(float64(left.length)+float64(right.length)))
	return owned(append(append(items, window(left)...), window(right)...), 0)
}

func NumbersFrom(start, end float64) List[float64] {
	numbers := make([]float64, CountTo(math.Floor(end-start)+1))
	for at := range numbers {
		numbers[at] = start
		start++
	}
	return owned(numbers, 0)
}

func Repeat[T any](item T, count float64) List[T] {
	items := make([]T, CountTo(count))
	for at := range items {
		items[at] = item
	}
	return owned(items, 0)
}
