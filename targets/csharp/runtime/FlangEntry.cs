// {{banner}}
#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using static {{M}}Runtime.FlangData;

namespace {{M}}Runtime;

// The entry: check data against the described types, depth first.
static class FlangEntry {
    sealed record Place(string Name, string Alias, int Shape);

    // A case of a type, an entry, or a function that is taken as a value.
    sealed record Holder(string Name, string Alias = "", bool IsAdmitted = true) {
        public List<string> Names { get; init; } = [];
        public List<Place> Places { get; } = [];

        public bool Fits(Made made) =>
            Name == made.Name && Names.Count == made.Names.Count && Names.All(made.Names.Contains);
    }

    sealed record Shape(string Sort, string Name, int Element, List<Holder> Cases);

    // It leads to a part of an argument, by a field's name or else a position, from the entry.
    sealed record Way(Way? Outer, string? Name, int Position = 0);

    static readonly List<Holder> Entries = [], Taken = [];
    static readonly Dictionary<int, Shape> Shapes = [];
    public static readonly Dictionary<string, int> Positions = [];
    public static Func<double, FlangData, FlangData> Dispatcher = null!;

    public static void Describe(
        FlangList<FlangText> rows, Func<double, FlangData, FlangData> dispatcher
    ) {
        Dispatcher = dispatcher;
        List<Holder> cases = [];
        Holder holder = new("");
        foreach (string row in rows) {
            string[] cells = Array.ConvertAll(
                row.Split('\t'), cell => cell.Replace("%09", "\t").Replace("%25", "%"));
            long Number(int at) => long.Parse(cells[at], CultureInfo.InvariantCulture);
            string name = cells[1];
            switch (cells[0]) {
                case "limits":
                    FlangCall.SetLimits(Number(1), Number(2));
                    break;
                case "message":
                    FlangCall.Messages[name] = (cells[2], cells[3]);
                    break;
                case "taken":
                    Taken.Add(new(name) { Names = [.. cells[2..]] });
                    break;
                case "type":
                    Shapes[(int)Number(1)] = new(cells[2], cells[3], (int)Number(4), cases = []);
                    break;
                case "case":
                    cases.Add(holder = new(name, cells[2], cells[3] == "1"));
                    break;
                case "entry":
                    Positions.TryAdd(name, Entries.Count);
                    Entries.Add(holder = new(name));
                    break;
                default:
                    holder.Names.Add(name);
                    holder.Places.Add(new(name, cells[2], (int)Number(3)));
                    break;
            }
        }
    }

    public static FlangData Make(double shape, double tag, FlangList<FlangData> values) {
        Shape type = Shapes[(int)shape];
        Holder holder = type.Cases[(int)tag];
        return new Made(type.Sort == "record" ? null : holder.Name, holder.Names, values, (int)tag);
    }

    static FlangException Refusal(string key, Way way, Shape type, string more = "") {
        var steps = new Stack<string>();
        for (; way.Outer is not null; way = way.Outer) {
            steps.Push(way.Name is null ? $"[{way.Position}]" : $".{way.Name}");
        }
        return FlangCall.Failure(key, way.Name, string.Concat(steps)[1..], type.Name, more);
    }

    static string Found(FlangData data) => data switch {
        Made { Name: string name } => FlangCall.Render("found-variant", name),
        Made => FlangCall.Render("found-record"),
        Items => FlangCall.Render("found-list"),
        Num => FlangCall.Render("found-number", data.ToText()),
        Str => FlangCall.Render("found-string", data.ToText()),
        Bool => FlangCall.Render("found-boolean", data.ToText()),
        _ => FlangCall.Render("found-null"),
    };

    static int FindCase(Shape type, Made made) => (type.Sort, made.Name) switch {
        ("record", null) => 0,
        ("sum", string name) =>
            type.Cases.FindIndex(each => each.Name == name || each.Alias == name),
        ("function", string name) => Taken.Exists(each => each.Fits(made))
            ? type.Cases.FindIndex(each => each.IsAdmitted && each.Fits(made))
            : throw FlangCall.Failure("entry-not-taken", name),
        _ => -1,
    };

    static FlangData AdmitFields(Way way, Shape type, int tag, Made made) {
        Holder holder = type.Cases[tag];
        var given = new FlangData?[holder.Places.Count];
        for (int at = 0; at < made.Names.Count; at++) {
            string name = made.Names[at];
            int position = at < given.Length && name == holder.Names[at]
                ? at
                : holder.Places.FindIndex(place => place.Name == name || place.Alias == name);
            if (position < 0) throw Refusal("entry-unknown-field", way, type, name);
            if (given[position] is not null) {
                throw Refusal("entry-repeated-field", way, type, holder.Names[position]);
            }
            given[position] = made.Values.At(at);
        }
        var values = FlangList<FlangData>.Room(given.Length);
        foreach (Place place in holder.Places) {
            if (given[values.Count] is null && Shapes[place.Shape].Sort != "optional") {
                throw Refusal("entry-missing-field", way, type, place.Name);
            }
            values.Push(Admit(new(way, place.Name), place.Shape, given[values.Count] ?? Nothing));
        }
        return new Made(made.Name, holder.Names, values, tag);
    }

    static bool FitsScalar(string sort, FlangData data) => (sort, data) switch {
        ("data", _) or ("null" or "optional", Null) or ("boolean", Bool) => true,
        ("string", Str) or ("number", Num) => true,
        ("nat", Num number) => Ops.IsNat(number.Value),
        ("integer", Num number) => Ops.IsInteger(number.Value),
        ("weight", Num number) => number.Value >= 0,
        _ => false,
    };

    // The data again, with the fields of each record and variant complete and in order.
    static FlangData Admit(Way way, int shape, FlangData data) {
        FlangCall.CheckStack();
        Shape type = Shapes[shape];
        if (FitsScalar(type.Sort, data)) return data;
        if (type.Sort == "optional") return Admit(way, type.Element, data);
        if (type.Sort == "list" && data is Items list) {
            var items = FlangList<FlangData>.Room(list.Values.Count);
            for (int at = 0; at < list.Values.Count; at++) {
                items.Push(Admit(new(way, null, at + 1), type.Element, list.Values.At(at)));
            }
            return Of(items);
        }
        if (data is Made made && FindCase(type, made) is >= 0 and int tag) {
            return AdmitFields(way, type, tag, made);
        }
        throw Refusal("entry-mismatch", way, type, Found(data));
    }

    public static FlangData AdmitArguments(int position, FlangList<FlangData> given) {
        Holder entry = Entries[position];
        int wanted = entry.Places.Count;
        if (given.Count > wanted) {
            throw FlangCall.Failure("entry-surplus-arguments", entry.Name, wanted, given.Count);
        }
        var values = FlangList<FlangData>.Room(wanted);
        foreach (Place place in entry.Places) {
            Way way = new(new(null, entry.Name), place.Name);
            if (values.Count == given.Count) {
                throw Refusal("entry-missing-argument", way, Shapes[place.Shape]);
            }
            values.Push(Admit(way, place.Shape, given.At(values.Count)));
        }
        return Of(values);
    }

    static void CheckTexts(FlangList<FlangData> values) {
        FlangCall.CheckStack();
        for (int at = 0; at < values.Count; at++) {
            if (values.At(at) is Str text && FlangText.HasLoneSurrogate(text.Value.Span)) {
                throw FlangCall.Failure("host-not-text");
            }
            CheckTexts(values.At(at).Parts());
        }
    }

    public static FlangData AdmitFromHost(double position, FlangList<FlangData> given) {
        CheckTexts(given);
        FlangCall.Start(FlangCall.DefaultSteps, FlangCall.DefaultDepth);
        return AdmitArguments((int)position, given);
    }
}
