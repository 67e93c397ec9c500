// {{banner}}
package flang.{{m}}.runtime;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The entry: check data against the described types, depth first. */
public final class FlangEntry {
  public interface Dispatcher {
    Data call(double position, Data admitted);
  }

  record Place(String name, String alias, int shape) {}

  /** A case of a type, an entry, or a function that is taken as a value. */
  record Holder(
      String name, String alias, boolean isAdmitted, List<String> names, List<Place> places) {
    Holder(String name, String alias, boolean isAdmitted) {
      this(name, alias, isAdmitted, new ArrayList<>(), new ArrayList<>());
    }

    boolean fits(Data.Made made) {
      return name.equals(made.name())
          && names.size() == made.names().size()
          && made.names().containsAll(names);
    }
  }

  record Type(String sort, String name, int element, List<Holder> cases) {}

  /** It leads to a part of an argument, by a field's name or else a position, from the entry. */
  record Way(Way outer, String name, int position) {}

  static final Map<String, Integer> POSITIONS = new HashMap<>();
  private static final List<Holder> ENTRIES = new ArrayList<>();
  private static final List<Holder> TAKEN = new ArrayList<>();
  private static final Map<Integer, Type> TYPES = new HashMap<>();
  static Dispatcher dispatcher;

  private FlangEntry() {}

  public static void describe(Seq<Text> rows, Dispatcher program) {
    dispatcher = program;
    Type type = null;
    Holder holder = null;
    for (Text row : rows) {
      String[] cells = row.toString().split("\t", -1);
      for (int at = 0; at < cells.length; at++) {
        cells[at] = cells[at].replace("%09", "\t").replace("%25", "%");
      }
      String name = cells[1];
      switch (cells[0]) {
        case "limits" -> FlangCall.setLimits(Long.parseLong(name), Long.parseLong(cells[2]));
        case "message" -> FlangCall.MESSAGES.put(name, new FlangCall.Message(cells[2], cells[3]));
        case "taken" -> {
          List<String> captures = Arrays.asList(cells).subList(2, cells.length);
          TAKEN.add(new Holder(name, name, true, captures, List.of()));
        }
        case "type" -> {
          type = new Type(cells[2], cells[3], Integer.parseInt(cells[4]), new ArrayList<>());
          TYPES.put(Integer.parseInt(name), type);
        }
        case "case" -> type.cases.add(holder = new Holder(name, cells[2], cells[3].equals("1")));
        case "entry" -> {
          POSITIONS.putIfAbsent(name, ENTRIES.size());
          ENTRIES.add(holder = new Holder(name, name, true));
        }
        default -> {
          holder.names.add(name);
          holder.places.add(new Place(name, cells[2], Integer.parseInt(cells[3])));
        }
      }
    }
  }

  public static Data made(double shape, double tag, Seq<Data> values) {
    Type type = TYPES.get((int) shape);
    Holder holder = type.cases.get((int) tag);
    String name = type.sort.equals("record") ? null : holder.name;
    return new Data.Made(name, holder.names, values, (int) tag);
  }

  private static FlangException refusal(String key, Way way, Type type, String more) {
    StringBuilder path = new StringBuilder();
    List<String> steps = new ArrayList<>();
    for (; way.outer != null; way = way.outer) {
      steps.add(way.name == null ? "[" + way.position + "]" : "." + way.name);
    }
    for (int at = steps.size() - 1; at >= 0; at--) path.append(steps.get(at));
    return FlangCall.failure(key, way.name, path.substring(1), type.name, more);
  }

  private static String found(Data data) {
    if (data instanceof Data.Made made) {
      return FlangCall.render(made.name() == null ? "found-record" : "found-variant", made.name());
    }
    if (data instanceof Data.Items) return FlangCall.render("found-list");
    String kind =
        data instanceof Data.Num ? "number"
        : data instanceof Data.Str ? "string"
        : data instanceof Data.Bool ? "boolean" : "null";
    return FlangCall.render("found-" + kind, Data.text(data));
  }

  private static int findCase(Type type, Data.Made made) {
    String name = made.name();
    if (type.sort.equals("record")) return name == null ? 0 : -1;
    if (name == null) return -1;
    boolean isSum = type.sort.equals("sum");
    if (!isSum && TAKEN.stream().noneMatch(each -> each.fits(made))) {
      throw FlangCall.failure("entry-not-taken", name);
    }
    for (int tag = 0; tag < type.cases.size(); tag++) {
      Holder each = type.cases.get(tag);
      boolean isNamed = name.equals(each.name) || name.equals(each.alias);
      if (isSum ? isNamed : each.isAdmitted && each.fits(made)) return tag;
    }
    return -1;
  }

  private static int findPlace(Holder holder, String name) {
    for (int at = 0; at < holder.places.size(); at++) {
      Place place = holder.places.get(at);
      if (name.equals(place.name) || name.equals(place.alias)) return at;
    }
    return -1;
  }

  private static Data admitFields(Way way, Type type, int tag, Data.Made made) {
    Holder holder = type.cases.get(tag);
    Data[] given = new Data[holder.places.size()];
    for (int at = 0; at < made.names().size(); at++) {
      String name = made.names().get(at);
      boolean isInOrder = at < given.length && name.equals(holder.names.get(at));
      int position = isInOrder ? at : findPlace(holder, name);
      if (position < 0) throw refusal("entry-unknown-field", way, type, name);
      if (given[position] != null) {
        throw refusal("entry-repeated-field", way, type, holder.names.get(position));
      }
      given[position] = made.items().at(at);
    }
    Seq<Data> values = new Seq<Data>().reserve(given.length);
    for (Place place : holder.places) {
      Data value = given[values.length];
      if (value == null && !TYPES.get(place.shape).sort.equals("optional")) {
        throw refusal("entry-missing-field", way, type, place.name);
      }
      if (value == null) value = Data.NULL;
      values.push(admit(new Way(way, place.name, 0), place.shape, value));
    }
    return new Data.Made(made.name(), holder.names, values, tag);
  }

  private static boolean fitsScalar(String sort, Data data) {
    return switch (sort) {
      case "data" -> true;
      case "null", "optional" -> data instanceof Data.Null;
      case "boolean" -> data instanceof Data.Bool;
      case "string" -> data instanceof Data.Str;
      case "number" -> data instanceof Data.Num;
      case "nat" -> data instanceof Data.Num && Ops.isNat(data.asNumber());
      case "integer" -> data instanceof Data.Num && Ops.isInteger(data.asNumber());
      case "weight" -> data instanceof Data.Num && data.asNumber() >= 0;
      default -> false;
    };
  }

  /** The data again, with the fields of each record and variant complete and in order. */
  private static Data admit(Way way, int shape, Data data) {
    Type type = TYPES.get(shape);
    if (fitsScalar(type.sort, data)) return data;
    if (type.sort.equals("optional")) return admit(way, type.element, data);
    if (type.sort.equals("list") && data instanceof Data.Items) {
      Seq<Data> items = new Seq<Data>().reserve(data.items().length);
      for (Data item : data.items()) {
        items.push(admit(new Way(way, null, items.length + 1), type.element, item));
      }
      return Data.of(items);
    }
    boolean hasCases = List.of("record", "sum", "function").contains(type.sort);
    if (hasCases && data instanceof Data.Made made) {
      int tag = findCase(type, made);
      if (tag >= 0) return admitFields(way, type, tag, made);
    }
    throw refusal("entry-mismatch", way, type, found(data));
  }

  static Data admitArguments(int position, Seq<Data> given) {
    Holder entry = ENTRIES.get(position);
    if (given.length > entry.places.size()) {
      throw FlangCall.failure(
          "entry-surplus-arguments", entry.name, entry.places.size(), given.length);
    }
    Seq<Data> values = new Seq<Data>().reserve(given.length);
    for (Place place : entry.places) {
      Way way = new Way(new Way(null, entry.name, 0), place.name, 0);
      if (values.length == given.length) {
        throw refusal("entry-missing-argument", way, TYPES.get(place.shape), "");
      }
      values.push(admit(way, place.shape, given.at(values.length)));
    }
    return Data.of(values);
  }

  private static void checkTexts(Seq<Data> values) {
    for (Data each : values) {
      if (each instanceof Data.Str text && Text.hasLoneSurrogate(text.value().toString())) {
        throw FlangCall.failure("host-not-text");
      }
      checkTexts(each.items());
    }
  }

  public static Data admitFromHost(double position, Seq<Data> given) {
    checkTexts(given);
    FlangCall.start(FlangCall.defaultSteps, FlangCall.defaultDepth);
    return admitArguments((int) position, given);
  }
}
