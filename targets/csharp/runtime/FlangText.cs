// {{banner}}
#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Security.Cryptography;
using System.Text;

namespace {{M}}Runtime;

// A string that counts code points: `Count` characters of a source, from `start` on.
//
// The source is a `string` if no character of it is past U+FFFF, so most cost no allocation.
public readonly struct FlangText : IEquatable<FlangText> {
    // Units with the offsets of their characters. A long join gets them when it is first read.
    sealed class Source {
        public string? Units;
        public int[]? Offsets;
        public FlangText Left, Right;

        public void Flatten(int length) {
            var units = new StringBuilder(length);
            var waiting = new Stack<FlangText>([Right, Left]);
            while (waiting.TryPop(out FlangText part)) {
                if (part.source is Source { Units: null } join) {
                    waiting.Push(join.Right);
                    waiting.Push(join.Left);
                } else {
                    units.Append(part.Span);
                }
            }
            Fill(units.ToString(), length);
            Left = Right = default;
        }

        public Source Fill(string units, int length) {
            Offsets = units.Length == length ? null : new int[length + 1];
            for (int at = 0; Offsets is not null && at < length; at++) {
                Offsets[at + 1] = Offsets[at] + (char.IsSurrogatePair(units, Offsets[at]) ? 2 : 1);
            }
            Units = units;
            return this;
        }
    }

    const int Short = 64;
    readonly object? source;
    readonly int start;

    public int Count { get; }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    FlangText(object? source, int start, int count) =>
        (this.source, this.start, Count) = (source, start, count);

    public static FlangText Of(string units) => Counted(units, CountIn(units));

    public static implicit operator FlangText(string units) => Of(units);

    public static implicit operator string(FlangText text) => text.ToString();

    // Only for a string with no character past U+FFFF.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal static FlangText Plain(string units) => new(units, 0, units.Length);

    static FlangText Counted(string units, int count) =>
        new(units.Length == count ? units : new Source().Fill(units, count), 0, count);

    static int CountIn(ReadOnlySpan<char> units) {
        int count = units.Length;
        for (int at = 1; at < units.Length; at++) {
            if (char.IsSurrogatePair(units[at - 1], units[at])) count--;
        }
        return count;
    }

    internal ReadOnlySpan<char> Span {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => source is string units ? units.AsSpan(start, Count) : Read();
    }

    ReadOnlySpan<char> Read() {
        if (source is not Source found) return default;
        if (found.Units is null) found.Flatten(Count);
        if (found.Offsets is not int[] offsets) return found.Units.AsSpan(start, Count);
        return found.Units.AsSpan(offsets[start], offsets[start + Count] - offsets[start]);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    FlangText Slice(int first, int end, int reach = 2) =>
        source is Source { Units: null } join
            ? SliceParts(join, first, end, reach)
            : new(source, start + first, end - first);

    // Near the top it goes by the parts of a join, so that its ends cost no copying.
    FlangText SliceParts(Source join, int first, int end, int reach) {
        if (end - first == Count) return this;
        if (reach == 0) {
            Read();
            return Slice(first, end);
        }
        int seam = join.Left.Count;
        if (end <= seam) return join.Left.Slice(first, end, reach - 1);
        FlangText back = join.Right.Slice(Math.Max(first - seam, 0), end - seam, reach - 1);
        return first >= seam ? back : join.Left.Slice(first, seam, reach - 1).Pair(back);
    }

    int IndexOf(FlangText sought, int from) {
        var units = Slice(from, Count, 0).Span;
        int found = units.IndexOf(sought.Span);
        return found < 0 ? -1 : from + (source is string ? found : CountIn(units[..found]));
    }

    public override string ToString() => new(Span);

    public bool Equals(FlangText other) => Count == other.Count && Span.SequenceEqual(other.Span);

    public override bool Equals(object? other) => other is FlangText text && Equals(text);

    public override int GetHashCode() => string.GetHashCode(Span);

    public static bool operator ==(FlangText left, FlangText right) => left.Equals(right);

    public static bool operator !=(FlangText left, FlangText right) => !left.Equals(right);

    internal bool BeginsWith(FlangText prefix) =>
        prefix.Count <= Count && Slice(0, prefix.Count).Equals(prefix);

    internal bool Contains(FlangText sought) =>
        sought.Span is [char unit] ? Span.Contains(unit) : Span.IndexOf(sought.Span) >= 0;

    internal double Find(FlangText sought, double from) {
        double first = Math.Max(Math.Ceiling(from), 1);
        return first + sought.Count <= Count + 1.0 ? IndexOf(sought, (int)first - 1) + 1 : 0;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal FlangText At(int index) => Slice(index, index + 1);

    internal FlangText Rest() => Slice(1, Count);

    internal FlangText Character(double position) =>
        Ops.IsPosition(position, Count)
            ? At((int)position - 1)
            : throw Ops.BadPosition("char", position, Count);

    internal FlangText Substring(double first, double last) {
        if (!double.IsInteger(first)) throw FlangCall.Failure("substring-fraction", first, Count);
        if (!double.IsInteger(last)) throw FlangCall.Failure("substring-fraction", last, Count);
        if (first < 1 || first - 1 > Count) {
            throw FlangCall.Failure("substring-start", first, Count);
        }
        if (last < first - 1 || last > Count) {
            throw FlangCall.Failure("substring-end", last, Count, first);
        }
        return Slice((int)first - 1, (int)last);
    }

    // The part at the far end stays on top, where a slice finds it.
    internal FlangText Concat(FlangText other) {
        bool isLonger = Count >= other.Count;
        if ((isLonger ? source : other.source) is not Source { Units: null } join) {
            return Pair(other);
        }
        return isLonger ? join.Left.Pair(join.Right.Pair(other)) : Pair(join.Left).Pair(join.Right);
    }

    FlangText Pair(FlangText other) {
        if (Count == 0) return other;
        if (other.Count == 0) return this;
        int size = Ops.Size((double)Count + other.Count);
        if (size <= Short) return Counted(string.Concat(Span, other.Span), size);
        return new(new Source { Left = this, Right = other }, 0, size);
    }

    // Long parts are not copied, so a template around a growing string stays linear.
    internal static FlangText JoinParts(params FlangText[] parts) {
        long size = 0;
        foreach (FlangText part in parts) size += part.Count;
        if (size > Short) {
            FlangText joined = default;
            foreach (FlangText part in parts) joined = joined.Concat(part);
            return joined;
        }
        Span<char> units = stackalloc char[2 * Short];
        int end = 0;
        foreach (FlangText part in parts) {
            var span = part.Span;
            span.CopyTo(units[end..]);
            end += span.Length;
        }
        return Counted(new string(units[..end]), (int)size);
    }

    internal static FlangText Join(FlangList<FlangText> parts, FlangText separator) {
        var units = new StringBuilder();
        for (int at = 0; at < parts.Count; at++) {
            units.Append(at == 0 ? default : separator.Span).Append(parts.At(at).Span);
        }
        return Of(units.ToString());
    }

    internal FlangList<FlangText> Split(FlangText separator) {
        if (separator.Count == 0) throw FlangCall.Failure("split-empty");
        var pieces = FlangList<FlangText>.Room(Span.Count(separator.Span) + 1);
        int from = 0;
        for (int found; (found = IndexOf(separator, from)) >= 0; from = found + separator.Count) {
            pieces.Push(Slice(from, found));
        }
        return pieces.Push(Slice(from, Count));
    }

    internal FlangList<FlangText> Decompose() {
        var letters = FlangList<FlangText>.Room(Count);
        for (int at = 0; at < Count; at++) letters.Push(Slice(at, at + 1, 0));
        return letters;
    }

    internal double Code() {
        if (Count == 0) throw FlangCall.Failure("code-of-empty");
        var units = At(0).Span;
        return char.IsSurrogate(units[0]) ? char.ConvertToUtf32(units[0], units[1]) : units[0];
    }

    internal static FlangText FromCode(double code) {
        if (!Ops.IsNat(code) || code is > 0x10ffff or >= 0xd800 and <= 0xdfff) {
            throw FlangCall.Failure(double.IsInteger(code) ? "code-range" : "code-fraction", code);
        }
        return Counted(char.ConvertFromUtf32((int)code), 1);
    }

    // By code point: a surrogate comes after every other unit.
    internal double Compare(FlangText other) {
        static int Rank(char unit) => char.IsSurrogate(unit) ? unit + 0x10000 : unit;
        ReadOnlySpan<char> ours = Span, theirs = other.Span;
        int at = ours.CommonPrefixLength(theirs);
        bool hasEnded = at == ours.Length || at == theirs.Length;
        return Math.Sign(hasEnded ? Count - other.Count : Rank(ours[at]) - Rank(theirs[at]));
    }

    internal double Hash() {
        uint mixed = 0;
        foreach (Rune each in Span.EnumerateRunes()) mixed = (mixed + (uint)each.Value) * 1000003;
        return mixed * 1000003;
    }

    internal double ByteLength() => Encoding.UTF8.GetByteCount(Span);

    internal FlangText Hash256() {
        byte[] digest = SHA256.HashData(Encoding.UTF8.GetBytes(ToString()));
        return Plain(Convert.ToHexString(digest).ToLowerInvariant());
    }

    internal static bool HasLoneSurrogate(ReadOnlySpan<char> units) {
        for (int at = 0; at < units.Length; at++) {
            if (!char.IsSurrogate(units[at])) continue;
            if (++at == units.Length || !char.IsSurrogatePair(units[at - 1], units[at])) {
                return true;
            }
        }
        return false;
    }

    // As a JSON string.
    internal static string Quote(string units) {
        var quoted = new StringBuilder("\"");
        foreach (char unit in units) {
            int known = "\"\\\b\f\n\r\t".IndexOf(unit);
            if (known >= 0) quoted.Append('\\').Append("\"\\bfnrt"[known]);
            else if (unit < ' ') quoted.Append($"\\u{(int)unit:x4}");
            else quoted.Append(unit);
        }
        return quoted.Append('"').ToString();
    }
}
