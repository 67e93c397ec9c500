// {{banner}}
package flang.{{m}}.runtime;

import static flang.{{m}}.runtime.FlangCall.failure;

import flang.{{m}}.runtime.Data.Items;
import flang.{{m}}.runtime.Data.Made;
import flang.{{m}}.runtime.Data.Str;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Answer one request. It is judged in a fixed order: its syntax, `fn`, the limits, the values of
 * `args`, and only then the entry. JSON is read as data: an object as a record, and a number as a
 * variant that is named by its text.
 */
final class Request {
  private static final int MAX_VALUE_DEPTH = 100_000;
  // A level of a value takes up to three of JSON.
  private static final int MAX_JSON_DEPTH = 4 * MAX_VALUE_DEPTH;
  private static final Pattern WORD =
      Pattern.compile("null|true|false|-?(0|[1-9]\\d*+)(\\.\\d++)?([eE][+-]?\\d++)?");
  private static final Pattern NUMBER = Pattern.compile(Ops.NUMERAL + "|NaN|-?Infinity");

  private final String line;
  private int at;
  private boolean hasLoneSurrogate;

  private Request(String line) {
    this.line = line;
  }

  private int peek() {
    while (at < line.length() && " \t\r".indexOf(line.charAt(at)) >= 0) at++;
    return at < line.length() ? line.charAt(at) : -1;
  }

  private boolean take(char sign) {
    if (peek() != sign) return false;
    at++;
    return true;
  }

  private static void expect(boolean isThere) {
    if (!isThere) throw failure("driver-not-object");
  }

  private char next() {
    expect(at < line.length() && line.charAt(at) >= ' ');
    return line.charAt(at++);
  }

  private char escaped() {
    int known = "\"\\/bfnrtu".indexOf(next());
    expect(known >= 0);
    if (known < 8) return "\"\\/\b\f\n\r\t".charAt(known);
    for (int digit = 0; digit < 4; digit++) expect(HexFormat.isHexDigit(next()));
    return (char) HexFormat.fromHexDigits(line, at - 4, at);
  }

  private String string() {
    expect(take('"'));
    StringBuilder units = new StringBuilder();
    for (char unit; (unit = next()) != '"'; ) units.append(unit == '\\' ? escaped() : unit);
    String text = units.toString();
    hasLoneSurrogate |= Text.hasLoneSurrogate(text);
    return text;
  }

  private Data members(char closer, int depth) {
    if (depth == MAX_JSON_DEPTH) throw failure("driver-too-deep");
    List<String> names = new ArrayList<>();
    Seq<Data> values = new Seq<>();
    if (!take(closer)) {
      do {
        if (closer == '}') {
          names.add(string());
          expect(take(':'));
        }
        values.push(value(depth + 1));
      } while (take(','));
      expect(take(closer));
    }
    return closer == '}' ? new Made(null, names, values) : Data.of(values);
  }

  private Data value(int depth) {
    if (take('{')) return members('}', depth);
    if (take('[')) return members(']', depth);
    if (peek() == '"') return Data.of(Text.of(string()));
    Matcher word = WORD.matcher(line).region(at, line.length());
    expect(word.lookingAt());
    at = word.end();
    return switch (word.group()) {
      case "null" -> Data.NULL;
      case "true", "false" -> Data.of(word.group().equals("true"));
      default -> new Made(word.group(), List.of(), new Seq<>());
    };
  }

  private Made read() {
    Data request = value(0);
    expect(peek() < 0 && request instanceof Made made && made.name() == null);
    if (hasLoneSurrogate) throw failure("driver-surrogate");
    return (Made) request;
  }

  /** Of a repeated key, the last counts. */
  private static Data member(Made object, String name, Data otherwise) {
    int at = object.names().lastIndexOf(name);
    return at < 0 ? otherwise : object.items().at(at);
  }

  private static String string(Data json) {
    return json instanceof Str text ? text.value().toString() : null;
  }

  private static long limit(Made request, String key, long otherwise) {
    Data given = member(request, key, null);
    if (given == null) return otherwise;
    String digits = given instanceof Made numeral ? numeral.name() : string(given);
    if (digits == null || !digits.matches("\\d{1,16}") || Long.parseLong(digits) > Ops.MAX_WHOLE) {
      throw failure("driver-bad-limit", key);
    }
    return Long.parseLong(digits);
  }

  private static Data fields(String name, Seq<Data> pairs, int depth) {
    Set<String> names = new LinkedHashSet<>();
    Seq<Data> values = new Seq<>();
    for (Data pair : pairs) {
      boolean isPair = pair instanceof Items && pair.items().length == 2;
      String key = isPair ? string(pair.items().at(0)) : null;
      if (key == null) throw failure("driver-bad-value");
      if (!names.add(key)) throw failure("driver-repeated-field", Text.quote(key));
      values.push(untag(pair.items().at(1), depth));
    }
    return new Made(name, List.copyOf(names), values);
  }

  /** `depth` counts the lists, records and variants around this value. */
  private static Data untag(Data json, int depth) {
    if (json instanceof Data.Null || json instanceof Data.Bool) return json;
    if (!(json instanceof Made object)) throw failure("driver-bad-value");
    List<String> keys = object.names();
    boolean hasFields = keys.size() == 2 && keys.contains("v") && keys.contains("f");
    String tag = hasFields ? "v" : keys.size() == 1 ? keys.get(0) : "";
    Data content = member(object, tag, Data.NULL);
    String text = string(content);
    if (text != null && tag.equals("s")) return content;
    if (text != null && tag.equals("n")) {
      if (!NUMBER.matcher(text).matches()) throw failure("driver-bad-number", Text.quote(text));
      return Data.of(Double.parseDouble(text));
    }
    boolean isVariant = text != null && tag.equals("v");
    Data parts = isVariant ? member(object, "f", Data.of(new Seq<>())) : content;
    if (!(isVariant || tag.equals("l") || tag.equals("r")) || !(parts instanceof Items)) {
      throw failure("driver-bad-value");
    }
    if (depth == MAX_VALUE_DEPTH) throw failure("driver-too-deep");
    if (tag.equals("l")) return Data.of(untagAll(parts.items(), depth + 1));
    return fields(text, parts.items(), depth + 1);
  }

  private static Seq<Data> untagAll(Seq<Data> parts, int depth) {
    Seq<Data> values = parts.reserve(parts.length);
    for (Data part : parts) values.push(untag(part, depth));
    return values;
  }

  private static StringBuilder tag(StringBuilder reply, Data data) {
    if (data instanceof Data.Null) return reply.append("null");
    if (data instanceof Data.Bool) return reply.append(data.asBoolean());
    if (data instanceof Str) return reply.append("{\"s\":" + Text.quote(string(data)) + "}");
    if (data instanceof Data.Num) {
      String text = Ops.same(data.asNumber(), -0.0) ? "-0" : Ops.show(data.asNumber());
      return reply.append("{\"n\":\"").append(text).append("\"}");
    }
    Made made = data instanceof Made ? (Made) data : null;
    if (made == null || made.name() == null) reply.append(made == null ? "{\"l\":[" : "{\"r\":[");
    else reply.append("{\"v\":").append(Text.quote(made.name())).append(",\"f\":[");
    for (int at = 0; at < data.items().length; at++) {
      if (at > 0) reply.append(',');
      if (made != null) reply.append('[').append(Text.quote(made.names().get(at))).append(',');
      tag(reply, data.items().at(at));
      if (made != null) reply.append(']');
    }
    return reply.append("]}");
  }

  private static String call(String line) {
    Made request = new Request(line).read();
    String name = string(member(request, "fn", null));
    if (name == null) throw failure("driver-no-function");
    long steps = limit(request, "steps", FlangCall.defaultSteps);
    FlangCall.start(steps, limit(request, "depth", FlangCall.defaultDepth));
    Data given = member(request, "args", Data.of(new Seq<>()));
    if (!(given instanceof Items)) throw failure("driver-bad-arguments");
    Seq<Data> values = untagAll(given.items(), 0);
    Integer position = FlangEntry.POSITIONS.get(name);
    if (position == null) throw failure("entry-unknown-function", name);
    Data value = FlangEntry.dispatcher.call(position, FlangEntry.admitArguments(position, values));
    return tag(new StringBuilder("{\"ok\":true,\"value\":"), value).append('}').toString();
  }

  static String refusal(FlangException error) {
    String message = Text.quote(error.message());
    return "{\"ok\":false,\"code\":" + Text.quote(error.code()) + ",\"message\":" + message + "}";
  }

  static String answer(String line) {
    try {
      return FlangCall.guarded(() -> call(line));
    } catch (FlangException error) {
      return refusal(error);
    }
  }
}
