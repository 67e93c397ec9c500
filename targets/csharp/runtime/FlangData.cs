// {{banner}}
#nullable enable
using System.Collections.Generic;
using System.Linq;

namespace {{M}}Runtime;

// The type `null`.
public enum FlangNull { Value }

// The type `data`, which is also the form that arguments are checked in.
public abstract record FlangData {
    public sealed record Null : FlangData;

    public sealed record Bool(bool Value) : FlangData;

    public sealed record Num(double Value) : FlangData;

    public sealed record Str(FlangText Value) : FlangData;

    public sealed record Items(FlangList<FlangData> Values) : FlangData;

    // A variant, or with no name a record. Once admitted, it has the `Tag` of its case.
    public sealed record Made(
        string? Name, IReadOnlyList<string> Names, FlangList<FlangData> Values, int Tag = 0
    ) : FlangData;

    internal static readonly FlangData Nothing = new Null();

    FlangData() { }

    internal static FlangData Of(FlangNull value) => Nothing;

    internal static FlangData Of(bool value) => new Bool(value);

    internal static FlangData Of(double value) => new Num(value);

    internal static FlangData Of(FlangText value) => new Str(value);

    internal static FlangData Of(FlangList<FlangData> values) => new Items(values);

    internal bool IsNull => this is Null;

    internal FlangNull AsNull() => FlangNull.Value;

    internal bool AsBoolean() => ((Bool)this).Value;

    internal double AsNumber() => ((Num)this).Value;

    internal double CaseTag() => ((Made)this).Tag;

    // The items of a list, or the values of fields.
    internal FlangList<FlangData> Parts() => this switch {
        Items list => list.Values,
        Made made => made.Values,
        _ => FlangList<FlangData>.Empty,
    };

    internal FlangText ToText() => this switch {
        Str text => text.Value,
        Num number => FlangText.Plain(Ops.Show(number.Value)),
        Bool truth => FlangText.Plain(truth.Value ? "да" : "нет"),
        Null => FlangText.Plain("ничто"),
        _ => throw FlangCall.Failure("no-text"),
    };

    internal static bool Same(FlangData left, FlangData right) {
        FlangCall.CheckStack();
        if (ReferenceEquals(left, right)) return true;
        if (left.GetType() != right.GetType()) return false;
        if (left is Num number) return Ops.Same(number.Value, right.AsNumber());
        if (left is not (Items or Made)) return left == right;
        FlangList<FlangData> ours = left.Parts(), theirs = right.Parts();
        if (ours.Count != theirs.Count) return false;
        if (left is Made one && right is Made other) {
            if (one.Name != other.Name) return false;
            if (!one.Names.SequenceEqual(other.Names)) {
                var fields = other.Names.Zip(theirs).ToDictionary();
                if (!one.Names.All(fields.ContainsKey)) return false;
                theirs = FlangList<FlangData>.CopyOf(one.Names.Select(name => fields[name]));
            }
        }
        for (int at = 0; at < ours.Count; at++) {
            if (!Same(ours.At(at), theirs.At(at))) return false;
        }
        return true;
    }
}
