// {{banner}}
#nullable enable
using System;
using System.Globalization;
using System.Runtime.CompilerServices;

namespace {{M}}Runtime;

// Numbers and their text, and the few other things that the program's code calls.
static class Ops {
    public const double MaxWhole = 9007199254740991;
    const string Spaces = "\t\n\v\f\r \u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007"
        + "\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000\ufeff";

    static CultureInfo Invariant => CultureInfo.InvariantCulture;

    // Results may hold a constant, so it is never written again.
    public static T Constant<T>(T value) {
        if (value is IFreezable list) list.Freeze();
        if (value is FlangText text) _ = text.Span;
        return value;
    }

    public static int Size(double wanted) {
        if (wanted > Array.MaxLength) throw FlangCall.Failure("out-of-memory");
        return wanted >= 1 ? (int)wanted : 0;
    }

    public static FlangList<double> Range(double first, double last) {
        int count = Size(Math.Floor(last - first) + 1);
        var numbers = FlangList<double>.Room(count);
        while (numbers.Count < count) numbers.Push(first++);
        return numbers;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool IsPosition(double position, int length) =>
        position >= 1 && position <= length && (int)position == position;

    public static FlangException BadPosition(string word, double position, int length) =>
        FlangCall.Failure(
            word + (double.IsInteger(position) ? "-range" : "-fraction"), position, length);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Same(double left, double right) =>
        BitConverter.DoubleToInt64Bits(left) == BitConverter.DoubleToInt64Bits(right)
        || double.IsNaN(left) && double.IsNaN(right);

    public static bool IsInteger(double number) =>
        Math.Abs(number) <= MaxWhole && (long)number == number;

    public static bool IsNat(double number) => number >= 0 && IsInteger(number);

    // `%` on doubles is slow.
    public static double Mod(double left, double right) =>
        left > 0 && right > 0 && IsInteger(left) && IsInteger(right)
            ? (long)left % (long)right
            : left % right;

    public static long ToWhole(double number) => (long)number;

    public static double ToDouble(long number) => number;

    public static bool Fits(double number, double limit) =>
        double.IsPositive(number) && number <= limit && (long)number == number;

    public static bool Fits(long number, long limit) => (ulong)number <= (ulong)limit;

    public static uint Word(double number) {
        double whole = Math.Floor(number);
        if (Math.Abs(whole) <= MaxWhole) return (uint)(long)whole;
        return double.IsFinite(whole) ? (uint)(long)(whole % 4294967296) : 0;
    }

    public static double ShiftLeft(double number, double count) =>
        count >= 0 && count < 32 ? Word(number) << (int)count : 0;

    public static double ShiftRight(double number, double count) =>
        count >= 0 && count < 32 ? Word(number) >> (int)count : 0;

    // As ECMAScript writes it.
    public static string Show(double number) {
        if (IsInteger(number)) return ((long)number).ToString(Invariant);
        if (!double.IsFinite(number)) return number.ToString(Invariant);
        if (number < 0) return "-" + Show(-number);
        string shortest = number.ToString("R", Invariant);
        // Just below a few powers of two, "R" gives the text of the neighbour.
        if (Parse(shortest) != number) shortest = number.ToString("E16", Invariant);
        string[] halves = shortest.Split('E');
        string padded = halves[0].Replace(".", "");
        string digits = padded.TrimStart('0');
        int point = halves[0].Split('.')[0].Length - (padded.Length - digits.Length);
        if (halves.Length > 1) point += int.Parse(halves[1], Invariant);
        digits = digits.TrimEnd('0');
        if (point is > 21 or <= -6) {
            string pointed = digits.Length > 1 ? digits.Insert(1, ".") : digits;
            return pointed + (point - 1).ToString("'e+'0;'e-'0", Invariant);
        }
        if (point <= 0) return "0." + new string('0', -point) + digits;
        return point < digits.Length ? digits.Insert(point, ".") : digits.PadRight(point, '0');
    }

    public static bool IsDigits(ReadOnlySpan<char> text) =>
        !text.IsEmpty && !text.ContainsAnyExceptInRange('0', '9');

    static ReadOnlySpan<char> Unsigned(ReadOnlySpan<char> text) =>
        text is ['+' or '-', ..] ? text[1..] : text;

    // NaN if the text is not a numeral.
    public static double Parse(ReadOnlySpan<char> text) {
        var body = Unsigned(text);
        int mark = body.IndexOfAny('e', 'E');
        if (mark >= 0 && !IsDigits(Unsigned(body[(mark + 1)..]))) return double.NaN;
        if (mark >= 0) body = body[..mark];
        int point = body.IndexOf('.');
        bool fits = IsDigits(body[(point + 1)..]) && (point <= 0 || IsDigits(body[..point]));
        return fits ? double.Parse(text, NumberStyles.Float, Invariant) : double.NaN;
    }

    static double Read(FlangText text) => Parse(text.Span.Trim(Spaces));

    public static bool IsNumber(FlangText text) => double.IsFinite(Read(text));

    public static double ToNumber(FlangText text) {
        double number = Read(text);
        if (double.IsFinite(number)) return number;
        string key = double.IsNaN(number) ? "to-number-malformed" : "to-number-infinite";
        throw FlangCall.Failure(key, FlangText.Quote(text));
    }

    public static FlangText NumberRefusal(FlangText text) {
        string key = double.IsNaN(Read(text)) ? "refusal-malformed" : "refusal-infinite";
        return FlangCall.Render(key, FlangText.Quote(text));
    }
}
