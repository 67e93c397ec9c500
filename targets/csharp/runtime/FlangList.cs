// {{banner}}
#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;

namespace {{M}}Runtime;

interface IFreezable {
    void Freeze();
}

// A list that never changes: a persistent view of an array that is changed in place.
//
// Writing to a slot that no view has had disturbs nothing. Any other write is noted in a log. A
// view that has not seen the whole log undoes the rest on a copy when it is next read, so only a
// list that is used again after a change pays for a copy.
public sealed class FlangList<T> : IReadOnlyList<T>, IFreezable {
    // Views have had the slots from `First` to `End`. A literal's store is frozen.
    sealed class Store(T[] items, int first, int end) {
        public readonly T[] Items = items;
        public int First = first, End = end, Logged;
        public bool IsFrozen;
        public (int Index, T Old)[]? Log;

        public void Note(int index) {
            if (Log is null || Logged == Log.Length) {
                Array.Resize(ref Log, Ops.Size(2.0 * Logged + 4));
            }
            Log[Logged++] = (index, Items[index]);
        }
    }

    public static readonly FlangList<T> Empty = Of();

    Store store;
    int start, length, seen;

    FlangList(Store store, int start, int length) =>
        (this.store, this.start, this.length, seen) = (store, start, length, store.Logged);

    public static FlangList<T> CopyOf(IEnumerable<T> items) => Of(items.ToArray());

    public static implicit operator FlangList<T>(T[] items) => CopyOf(items);

    internal static FlangList<T> Of(params T[] items) =>
        new(new Store(items, 0, items.Length) { IsFrozen = true }, 0, items.Length);

    internal static FlangList<T> Room(int capacity) => new(new Store(new T[capacity], 0, 0), 0, 0);

    internal static FlangList<T> Repeat(T item, double times) {
        var items = Room(Ops.Size(times));
        while (items.length < items.store.Items.Length) items.Push(item);
        return items;
    }

    public int Count => length;

    public T this[int index] =>
        (uint)index < length ? At(index) : throw new ArgumentOutOfRangeException(nameof(index));

    public IEnumerator<T> GetEnumerator() {
        for (int at = 0; at < length; at++) yield return At(at);
    }

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    public override string ToString() => $"[{string.Join(", ", this)}]";

    void IFreezable.Freeze() => store.IsFrozen = true;

    // The array, with this list's items from `start` on. Reading may change `start`.
    T[] Read() {
        if (seen != store.Logged) CatchUp();
        return store.Items;
    }

    void CatchUp() {
        var (old, origin, last) = (store, start, seen);
        for (int at = old.Logged - 1; at >= last; at--) {
            var (index, item) = old.Log![at];
            if (index < origin || index >= origin + length) continue;
            if (store == old) Move(length);
            store.Items[index - origin] = item;
        }
        seen = store.Logged;
    }

    // Take a store of its own.
    void Move(int capacity) {
        var items = new T[capacity];
        Array.Copy(store.Items, start, items, 0, length);
        (store, start, seen) = (new Store(items, 0, length), 0, 0);
    }

    // A log or an array that has grown out of proportion to this list is left behind.
    bool IsWritable() {
        long most = 2L * length + 8;
        return !store.IsFrozen && store.Logged < most && store.End - store.First < 2 * most;
    }

    // This list with more slots at its ends, which the caller fills.
    FlangList<T> Widened(int before, int after) {
        T[] items = Read();
        int size = Ops.Size((double)before + length + after);
        int from = start - before;
        if (from < 0 || size > items.Length - from || !IsWritable()) {
            int front = before > 0 || start > 0 ? size / 2 : 0;
            var larger = new T[Ops.Size(front + 1.5 * size + 2)];
            Array.Copy(items, start, larger, front + before, length);
            return new(new Store(larger, front, front + size), front, size);
        }
        for (int at = Math.Max(from, store.First); at < start; at++) store.Note(at);
        for (int at = start + length; at < Math.Min(from + size, store.End); at++) store.Note(at);
        store.First = Math.Min(store.First, from);
        store.End = Math.Max(store.End, from + size);
        return new(store, from, size);
    }

    FlangList<T> Put(int index, T item) {
        store.Items[start + index] = item;
        return this;
    }

    FlangList<T> Part(int first, int end) {
        Read();
        return new(store, start + first, end - first);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal T At(int index) => Read()[start + index];

    internal T Head() => length > 0 ? At(0) : throw FlangCall.Failure("head-empty");

    internal FlangList<T> Tail() =>
        length > 0 ? Part(1, length) : throw FlangCall.Failure("tail-empty");

    internal T Pick(double position) =>
        Ops.IsPosition(position, length)
            ? At((int)position - 1)
            : throw Ops.BadPosition("item", position, length);

    internal FlangList<T> Between(double first, double last) {
        double from = Math.Max(Math.Ceiling(first), 1) - 1;
        double end = Math.Min(Math.Floor(last), length);
        return from < end ? Part((int)from, (int)end) : Empty;
    }

    // Only for a list that is still being made.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal FlangList<T> Push(T item) {
        if (length == store.Items.Length) Move(Ops.Size(1.5 * length + 4));
        store.Items[length] = item;
        store.End = ++length;
        return this;
    }

    internal FlangList<T> Append(T item) => Widened(0, 1).Put(length, item);

    internal FlangList<T> Prepend(T item) => Widened(1, 0).Put(0, item);

    internal FlangList<T> Replace(double position, T item) {
        if (!Ops.IsPosition(position, length)) return this;
        int index = (int)position - 1;
        Read();
        bool isWritable = IsWritable();
        if (isWritable) store.Note(start + index);
        var changed = new FlangList<T>(store, start, length);
        if (!isWritable) changed.Move(length);
        return changed.Put(index, item);
    }

    // The shorter list is added to the longer.
    internal FlangList<T> Concatenate(FlangList<T> right) {
        if (length == 0) return right;
        if (right.length == 0) return this;
        var (joined, added, to) = length < right.length
            ? (right.Widened(length, 0), this, 0)
            : (Widened(0, right.length), right, length);
        Array.Copy(added.Read(), added.start, joined.store.Items, joined.start + to, added.length);
        return joined;
    }
}
