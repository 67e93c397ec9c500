// {{banner}}
package flang.{{m}}.runtime;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayDeque;
import java.util.HexFormat;

/**
 * A string that counts code points: `length` characters of `source`, from `start` on.
 *
 * <p>A source with a character past U+FFFF has the `offsets` of all its characters. A long join
 * only keeps its `left` and `right`, and gets a source when it is first read.
 */
public final class Text {
  private static final int SHORT = 64;
  private static final Text[] LETTERS = new Text[0x500];

  static {
    for (char code = 0; code < LETTERS.length; code++) {
      LETTERS[code] = new Text(String.valueOf(code), null, 0, 1);
    }
  }

  private String source;
  private int[] offsets;
  private final int start;
  private final int length;
  private Text left;
  private Text right;

  private Text(String source, int[] offsets, int start, int length) {
    this.source = source;
    this.offsets = offsets;
    this.start = start;
    this.length = length;
  }

  public static Text of(String units) {
    return counted(units, units.codePointCount(0, units.length()));
  }

  /** Only for a string with no character past U+FFFF. */
  public static Text plain(String units) {
    return new Text(units, null, 0, units.length());
  }

  private static Text counted(String units, int length) {
    return new Text(units, findOffsets(units, length), 0, length);
  }

  private static int[] findOffsets(String units, int length) {
    if (units.length() == length) return null;
    int[] offsets = new int[length + 1];
    for (int at = 0; at < length; at++) offsets[at + 1] = units.offsetByCodePoints(offsets[at], 1);
    return offsets;
  }

  String read() {
    if (source == null) flatten();
    return source;
  }

  private void flatten() {
    StringBuilder units = new StringBuilder(length);
    ArrayDeque<Text> waiting = new ArrayDeque<>();
    for (Text part = this; part != null; part = waiting.poll()) {
      for (; part.source == null; part = part.left) waiting.push(part.right);
      units.append(part.toString());
    }
    String whole = units.toString();
    offsets = findOffsets(whole, length);
    source = whole;
    left = null;
    right = null;
  }

  private int offset(int index) {
    return offsets == null ? start + index : offsets[start + index];
  }

  private int codeAt(int index) {
    String units = read();
    return offsets == null ? units.charAt(start + index) : units.codePointAt(offset(index));
  }

  private Text slice(int first, int end) {
    return slice(first, end, 2);
  }

  /** Near the top it goes by the parts of a join, so that its ends cost no copying. */
  private Text slice(int first, int end, int reach) {
    if (end - first == length) return this;
    if (source != null || reach == 0) return new Text(read(), offsets, start + first, end - first);
    int seam = left.length;
    if (end <= seam) return left.slice(first, end, reach - 1);
    Text back = right.slice(Math.max(first - seam, 0), end - seam, reach - 1);
    return first >= seam ? back : left.slice(first, seam, reach - 1).pair(back);
  }

  private boolean holdsAt(int index, Text part) {
    for (int at = 0; at < part.length; at++) {
      if (codeAt(index + at) != part.codeAt(at)) return false;
    }
    return true;
  }

  private int indexOf(Text sought, int from) {
    if (sought.length == 0) return from;
    int first = sought.codeAt(0);
    for (int at = from; at <= length - sought.length; at++) {
      if (codeAt(at) == first && holdsAt(at, sought)) return at;
    }
    return -1;
  }

  @Override
  public String toString() {
    return read().substring(offset(0), offset(length));
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Text text && is(text);
  }

  @Override
  public int hashCode() {
    return (int) (long) hash();
  }

  public int size() {
    return length;
  }

  public boolean isEmpty() {
    return length == 0;
  }

  public boolean is(Text other) {
    return this == other || length == other.length && holdsAt(0, other);
  }

  public boolean beginsWith(Text prefix) {
    if (prefix.length > length) return false;
    return (source == null ? slice(0, prefix.length) : this).holdsAt(0, prefix);
  }

  public boolean contains(Text sought) {
    return indexOf(sought, 0) >= 0;
  }

  public double find(Text sought, double from) {
    double first = Math.max(Math.ceil(from), 1);
    return first + sought.length <= length + 1.0 ? indexOf(sought, (int) first - 1) + 1 : 0;
  }

  public Text at(int index) {
    if (source == null) return slice(index, index + 1);
    int code = codeAt(index);
    return code < LETTERS.length ? LETTERS[code] : slice(index, index + 1);
  }

  public Text rest() {
    return slice(1, length);
  }

  public Text character(double position) {
    int whole = (int) position;
    if (whole == position && whole >= 1 && whole <= length) return at(whole - 1);
    String key = Ops.isWhole(position) ? "char-range" : "char-fraction";
    throw FlangCall.failure(key, position, length);
  }

  public Text substring(double first, double last) {
    if (!Ops.isWhole(first)) throw FlangCall.failure("substring-fraction", first, length);
    if (!Ops.isWhole(last)) throw FlangCall.failure("substring-fraction", last, length);
    if (first < 1 || first - 1 > length) throw FlangCall.failure("substring-start", first, length);
    if (last < first - 1 || last > length) {
      throw FlangCall.failure("substring-end", last, length, first);
    }
    return slice((int) first - 1, (int) last);
  }

  /** The part at the far end stays on top, where a slice finds it. */
  public Text concat(Text other) {
    if (length >= other.length) return source == null ? left.pair(right.pair(other)) : pair(other);
    return other.source == null ? pair(other.left).pair(other.right) : pair(other);
  }

  private Text pair(Text other) {
    if (length == 0) return other;
    if (other.length == 0) return this;
    int size = View.count((double) length + other.length);
    if (size <= SHORT) return counted(toString().concat(other.toString()), size);
    Text joined = new Text(null, null, 0, size);
    joined.left = this;
    joined.right = other;
    return joined;
  }

  /** Long parts are not copied, so a template around a growing string stays linear. */
  public static Text joinParts(Text... parts) {
    long size = 0;
    for (Text part : parts) size += part.length;
    if (size > SHORT) {
      Text joined = parts[0];
      for (int at = 1; at < parts.length; at++) joined = joined.concat(parts[at]);
      return joined;
    }
    StringBuilder units = new StringBuilder((int) size);
    for (Text part : parts) units.append(part.toString());
    return counted(units.toString(), (int) size);
  }

  public static Text join(Seq<Text> parts, Text separator) {
    StringBuilder units = new StringBuilder();
    String between = separator.toString();
    for (int at = 0; at < parts.length; at++) {
      units.append(at == 0 ? "" : between).append(parts.at(at).toString());
    }
    return of(units.toString());
  }

  public Seq<Text> split(Text separator) {
    if (separator.length == 0) throw FlangCall.failure("split-empty");
    Seq<Text> pieces = new Seq<Text>().reserve(8);
    int from = 0;
    for (int found; (found = indexOf(separator, from)) >= 0; from = found + separator.length) {
      pieces.push(slice(from, found));
    }
    return pieces.push(slice(from, length));
  }

  public Seq<Text> decompose() {
    read();
    Seq<Text> letters = new Seq<Text>().reserve(length);
    for (int at = 0; at < length; at++) letters.push(at(at));
    return letters;
  }

  public double code() {
    if (length == 0) throw FlangCall.failure("code-of-empty");
    return (source == null ? at(0) : this).codeAt(0);
  }

  public static Text fromCode(double code) {
    if (!Ops.isNat(code) || code > 0x10ffff || code >= 0xd800 && code <= 0xdfff) {
      throw FlangCall.failure(Ops.isWhole(code) ? "code-range" : "code-fraction", code);
    }
    return code < LETTERS.length ? LETTERS[(int) code] : of(Character.toString((int) code));
  }

  /** By code point, which is not the order of UTF-16. */
  public double compare(Text other) {
    for (int at = 0; at < length && at < other.length; at++) {
      int difference = codeAt(at) - other.codeAt(at);
      if (difference != 0) return Integer.signum(difference);
    }
    return Integer.signum(length - other.length);
  }

  public double hash() {
    int mixed = 0;
    for (int at = 0; at < length; at++) mixed = (mixed + codeAt(at)) * 1000003;
    return Integer.toUnsignedLong(mixed * 1000003);
  }

  public double byteLength() {
    return toString().getBytes(StandardCharsets.UTF_8).length;
  }

  public Text hash256() {
    try {
      byte[] bytes = toString().getBytes(StandardCharsets.UTF_8);
      return plain(HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes)));
    } catch (NoSuchAlgorithmException error) {
      throw new IllegalStateException("every Java has SHA-256", error);
    }
  }

  static boolean hasLoneSurrogate(String units) {
    return units.codePoints().anyMatch(code -> code >= 0xd800 && code <= 0xdfff);
  }

  /** As a JSON string. */
  static String quote(String units) {
    StringBuilder quoted = new StringBuilder("\"");
    for (char unit : units.toCharArray()) {
      int known = "\"\\\b\f\n\r\t".indexOf(unit);
      if (known >= 0) quoted.append('\\').append("\"\\bfnrt".charAt(known));
      else if (unit < ' ') quoted.append("\\u").append(HexFormat.of().toHexDigits(unit));
      else quoted.append(unit);
    }
    return quoted.append('"').toString();
  }
}
