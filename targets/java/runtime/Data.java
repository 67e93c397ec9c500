// {{banner}}
package flang.{{m}}.runtime;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The type `data`, which is also the form that arguments are checked in. */
public sealed interface Data {
  record Null() implements Data {}

  record Bool(boolean value) implements Data {}

  record Num(double value) implements Data {}

  record Str(Text value) implements Data {}

  record Items(Seq<Data> items) implements Data {}

  /** A variant, or with no name a record. Once admitted, it has the `tag` of its case. */
  record Made(String name, List<String> names, Seq<Data> items, int tag) implements Data {
    public Made(String name, List<String> names, Seq<Data> items) {
      this(name, names, items, 0);
    }
  }

  Data NULL = new Null();

  static Data ofNull(Void value) {
    return NULL;
  }

  static Data of(boolean value) {
    return new Bool(value);
  }

  static Data of(double value) {
    return new Num(value);
  }

  static Data of(Text value) {
    return new Str(value);
  }

  static Data of(Seq<Data> items) {
    return new Items(items);
  }

  static boolean isNull(Data data) {
    return data instanceof Null;
  }

  static Void asNull(Data data) {
    return null;
  }

  default boolean asBoolean() {
    return ((Bool) this).value;
  }

  default double asNumber() {
    return ((Num) this).value;
  }

  default Text asText() {
    return ((Str) this).value;
  }

  /** The items of a list, or the values of fields. */
  default Seq<Data> items() {
    return new Seq<>();
  }

  default int tag() {
    return 0;
  }

  static boolean same(Data left, Data right) {
    if (left == right) return true;
    if (left.getClass() != right.getClass()) return false;
    if (!(left instanceof Items || left instanceof Made)) return left.equals(right);
    Seq<Data> ours = left.items();
    Seq<Data> theirs = right.items();
    if (ours.length != theirs.length) return false;
    if (left instanceof Made one && right instanceof Made other) {
      if (!Objects.equals(one.name, other.name)) return false;
      if (!one.names.equals(other.names)) {
        Map<String, Data> fields = new HashMap<>();
        for (int at = 0; at < theirs.length; at++) fields.put(other.names.get(at), theirs.at(at));
        if (!fields.keySet().containsAll(one.names)) return false;
        theirs = Seq.copyOf(one.names.stream().map(fields::get).toList());
      }
    }
    for (int at = 0; at < ours.length; at++) {
      if (!same(ours.at(at), theirs.at(at))) return false;
    }
    return true;
  }

  static Text text(Data data) {
    if (data instanceof Str text) return text.value;
    if (data instanceof Num number) return Text.plain(Ops.show(number.value));
    if (data instanceof Bool truth) return Text.plain(truth.value ? "да" : "нет");
    if (data instanceof Null) return Text.plain("ничто");
    throw FlangCall.failure("no-text");
  }
}
