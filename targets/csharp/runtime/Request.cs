// {{banner}}
#nullable enable
using System;
using System.Collections.Generic;
using System.Text;
using static {{M}}Runtime.FlangCall;
using static {{M}}Runtime.FlangData;

namespace {{M}}Runtime;

// Answer one request. It is judged in a fixed order: its syntax, `fn`, the limits, the values of
// `args`, and only then the entry. JSON is read as data: an object as a record, and a number as a
// variant that is named by its text.
sealed class Request(string line) {
    const int MaxValueDepth = 100_000;
    const int MaxJsonDepth = 4 * MaxValueDepth; // A level of a value takes up to three of JSON.

    int at;
    bool hasLoneSurrogate;

    int Peek() {
        while (at < line.Length && line[at] is ' ' or '\t' or '\r') at++;
        return at < line.Length ? line[at] : -1;
    }

    bool Take(char sign) => Peek() == sign && ++at > 0;

    static void Expect(bool isThere) {
        if (!isThere) throw Failure("driver-not-object");
    }

    char Next() {
        Expect(at < line.Length && line[at] >= ' ');
        return line[at++];
    }

    char Escaped() {
        int known = "\"\\/bfnrtu".IndexOf(Next());
        Expect(known >= 0);
        if (known < 8) return "\"\\/\b\f\n\r\t"[known];
        for (int digit = 0; digit < 4; digit++) Expect(char.IsAsciiHexDigit(Next()));
        return (char)Convert.ToInt32(line[(at - 4)..at], 16);
    }

    string Quoted() {
        Expect(Take('"'));
        var units = new StringBuilder();
        for (char unit; (unit = Next()) != '"';) units.Append(unit == '\\' ? Escaped() : unit);
        string text = units.ToString();
        hasLoneSurrogate |= FlangText.HasLoneSurrogate(text);
        return text;
    }

    FlangData Word() {
        int start = at;
        while (at < line.Length && !" \t\r,]}".Contains(line[at])) at++;
        string word = line[start..at];
        if (word == "null") return Nothing;
        if (word is "true" or "false") return Of(word == "true");
        string bare = word.StartsWith('-') ? word[1..] : word;
        Expect(bare is [>= '0' and <= '9', ..] and not ['0', >= '0' and <= '9', ..]);
        Expect(!double.IsNaN(Ops.Parse(word)));
        return new Made(word, [], FlangList<FlangData>.Empty);
    }

    FlangData Value(int depth) {
        CheckStack();
        char closer = Take('{') ? '}' : Take('[') ? ']' : ' ';
        if (closer == ' ') return Peek() == '"' ? new Str(Quoted()) : Word();
        if (depth == MaxJsonDepth) throw Failure("driver-too-deep");
        List<string> names = [];
        var values = FlangList<FlangData>.Room(2);
        if (!Take(closer)) {
            do {
                if (closer == '}') {
                    names.Add(Quoted());
                    Expect(Take(':'));
                }
                values.Push(Value(depth + 1));
            } while (Take(','));
            Expect(Take(closer));
        }
        return closer == '}' ? new Made(null, names, values) : Of(values);
    }

    Made Read() {
        FlangData request = Value(0);
        Expect(Peek() < 0 && request is Made { Name: null });
        return hasLoneSurrogate ? throw Failure("driver-surrogate") : (Made)request;
    }

    // Of a repeated key, the last counts.
    static FlangData? Member(Made json, string name) {
        for (int at = json.Names.Count - 1; at >= 0; at--) {
            if (json.Names[at] == name) return json.Values.At(at);
        }
        return null;
    }

    static string? TextOf(FlangData? json) => (json as Str)?.Value.ToString();

    static long Limit(Made request, string key, long otherwise) {
        if (Member(request, key) is not FlangData given) return otherwise;
        string digits = (given as Made)?.Name ?? TextOf(given) ?? "";
        bool fits = Ops.IsDigits(digits) && digits.Length <= 16 && Ops.IsNat(Ops.Parse(digits));
        return fits ? (long)Ops.Parse(digits) : throw Failure("driver-bad-limit", key);
    }

    static double Number(string text) => text switch {
        "NaN" => double.NaN,
        "Infinity" => double.PositiveInfinity,
        "-Infinity" => double.NegativeInfinity,
        _ when Ops.Parse(text) is not double.NaN and var number => number,
        _ => throw Failure("driver-bad-number", FlangText.Quote(text)),
    };

    static FlangData Fields(string? name, FlangList<FlangData> pairs, int depth) {
        List<string> names = [];
        HashSet<string> seen = [];
        var values = FlangList<FlangData>.Room(pairs.Count);
        for (int at = 0; at < pairs.Count; at++) {
            if (pairs.At(at) is not Items { Values: [Str key, var value] }) {
                throw Failure("driver-bad-value");
            }
            if (!seen.Add(key.Value)) {
                throw Failure("driver-repeated-field", FlangText.Quote(key.Value));
            }
            names.Add(key.Value);
            values.Push(Untag(value, depth));
        }
        return new Made(name, names, values);
    }

    // `depth` counts the lists, records and variants around this value.
    static FlangData Untag(FlangData json, int depth) {
        CheckStack();
        if (json is Null or Bool) return json;
        if (json is not Made made) throw Failure("driver-bad-value");
        string tag = made.Names switch {
            [var key] => key,
            ["v", "f"] or ["f", "v"] => "v",
            _ => "",
        };
        FlangData? content = Member(made, tag);
        if (tag == "s" && content is Str) return content;
        if (tag == "n" && content is Str numeral) return Of(Number(numeral.Value));
        FlangData? parts = tag switch {
            "v" when content is Str => Member(made, "f") ?? Of(FlangList<FlangData>.Empty),
            "l" or "r" => content,
            _ => null,
        };
        if (parts is not Items list) throw Failure("driver-bad-value");
        if (depth == MaxValueDepth) throw Failure("driver-too-deep");
        if (tag == "l") return Of(UntagAll(list.Values, depth + 1));
        return Fields(TextOf(content), list.Values, depth + 1);
    }

    static FlangList<FlangData> UntagAll(FlangList<FlangData> parts, int depth) {
        var values = FlangList<FlangData>.Room(parts.Count);
        for (int at = 0; at < parts.Count; at++) values.Push(Untag(parts.At(at), depth));
        return values;
    }

    static string Opening(FlangData data) => data switch {
        Bool truth => truth.Value ? "true" : "false",
        Num number when Ops.Same(number.Value, -0.0) => "{\"n\":\"-0\"}",
        Num number => "{\"n\":\"" + Ops.Show(number.Value) + "\"}",
        Str text => "{\"s\":" + FlangText.Quote(text.Value) + "}",
        Items => "{\"l\":[",
        Made { Name: string name } => "{\"v\":" + FlangText.Quote(name) + ",\"f\":[",
        Made => "{\"r\":[",
        _ => "null",
    };

    static StringBuilder Tag(StringBuilder reply, FlangData data) {
        CheckStack();
        reply.Append(Opening(data));
        var names = (data as Made)?.Names;
        for (int at = 0; at < data.Parts().Count; at++) {
            if (at > 0) reply.Append(',');
            if (names is not null) reply.Append('[').Append(FlangText.Quote(names[at])).Append(',');
            Tag(reply, data.Parts().At(at));
            if (names is not null) reply.Append(']');
        }
        return data is Items or Made ? reply.Append("]}") : reply;
    }

    string Call() {
        Made request = Read();
        string name = TextOf(Member(request, "fn")) ?? throw Failure("driver-no-function");
        Start(Limit(request, "steps", DefaultSteps), Limit(request, "depth", DefaultDepth));
        FlangData given = Member(request, "args") ?? Of(FlangList<FlangData>.Empty);
        if (given is not Items list) throw Failure("driver-bad-arguments");
        var values = UntagAll(list.Values, 0);
        if (!FlangEntry.Positions.TryGetValue(name, out int position)) {
            throw Failure("entry-unknown-function", name);
        }
        var value = FlangEntry.Dispatcher(position, FlangEntry.AdmitArguments(position, values));
        return Tag(new StringBuilder("{\"ok\":true,\"value\":"), value).Append('}').ToString();
    }

    public static string Refusal(FlangException error) =>
        "{\"ok\":false,\"code\":" + FlangText.Quote(error.Code)
        + ",\"message\":" + FlangText.Quote(error.Message) + "}";

    public string Answer() {
        FlangException failure;
        try {
            return Guarded(Call);
        } catch (FlangException error) {
            failure = error;
        }
        return Refusal(failure);
    }
}
