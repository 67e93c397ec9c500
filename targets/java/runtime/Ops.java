// {{banner}}
package flang.{{m}}.runtime;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Numbers and their text, and the few other things that the program's code calls. */
public final class Ops {
  public static final Void NULL = null;
  static final double MAX_WHOLE = 0x1p53 - 1;
  static final String NUMERAL = "[+-]?(?:\\d++(?:\\.\\d++)?|\\.\\d++)(?:[eE][+-]?\\d++)?";
  private static final String SPACES = "[\\t-\\r\\p{Z}\\x{feff}]*+";
  private static final Pattern PADDED = Pattern.compile(SPACES + "(" + NUMERAL + ")" + SPACES);

  private Ops() {}

  /** It boxes a number before `?:` can unbox an absent one. */
  public static <T> T present(T value) {
    return value;
  }

  /** Results may hold a constant, so it is never written again. */
  public static <T> T constant(T value) {
    if (value instanceof View<?, ?> list) list.store.isFrozen = true;
    if (value instanceof Text text) text.read();
    return value;
  }

  public static boolean same(double left, double right) {
    return Double.doubleToLongBits(left) == Double.doubleToLongBits(right);
  }

  public static boolean isWhole(double number) {
    return number - Math.floor(number) == 0;
  }

  public static boolean isInteger(double number) {
    return Math.abs(number) <= MAX_WHOLE && (long) number == number;
  }

  public static boolean isNat(double number) {
    return number >= 0 && isInteger(number);
  }

  /** `%` on doubles is slow. */
  public static double mod(double left, double right) {
    boolean isEasy = left > 0 && right > 0 && isInteger(left) && isInteger(right);
    return isEasy ? (long) left % (long) right : left % right;
  }

  public static long toWhole(double number) {
    return (long) number;
  }

  public static double toDouble(long number) {
    return number;
  }

  public static boolean fits(double number, double limit) {
    return number >= 0 && number <= limit && same((long) number, number);
  }

  public static boolean fits(long number, long limit) {
    return number >= 0 && number <= limit;
  }

  public static long quotient(long left, long right) {
    return left / right;
  }

  public static long remainder(long left, long right) {
    return left % right;
  }

  public static long word(double number) {
    double whole = Math.floor(number);
    return (long) (Math.abs(whole) <= MAX_WHOLE ? whole : whole % 0x1p32) & 0xffffffffL;
  }

  public static double shiftLeft(double number, double count) {
    return count >= 0 && count < 32 ? word(number) << (int) count & 0xffffffffL : 0;
  }

  public static double shiftRight(double number, double count) {
    return count >= 0 && count < 32 ? word(number) >> (int) count : 0;
  }

  /** As ECMAScript writes it. */
  public static String show(double number) {
    if (isInteger(number)) return Long.toString((long) number);
    if (!Double.isFinite(number)) return Double.toString(number);
    if (number < 0) return "-" + show(-number);
    BigDecimal decimal = shortest(number).stripTrailingZeros();
    int exponent = decimal.precision() - decimal.scale() - 1;
    if (exponent >= -6 && exponent < 21) return decimal.toPlainString();
    return decimal.movePointLeft(exponent).toPlainString() + (exponent < 0 ? "e" : "e+") + exponent;
  }

  /** Before Java 19, `Double.toString` may give too many digits, or not the nearest. */
  private static BigDecimal shortest(double number) {
    BigDecimal exact = new BigDecimal(number);
    BigDecimal best = BigDecimal.valueOf(number);
    for (int digits = best.precision(); digits > 0; digits--) {
      BigDecimal near = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
      // More numbers read as a power of two from above than from below.
      if (near.doubleValue() != number) {
        near = exact.round(new MathContext(digits, RoundingMode.UP));
      }
      if (near.doubleValue() != number) break;
      best = near;
    }
    return best;
  }

  /** NaN if the text does not fit. */
  private static double read(Text text) {
    Matcher matcher = PADDED.matcher(text.toString());
    return matcher.matches() ? Double.parseDouble(matcher.group(1)) : Double.NaN;
  }

  public static boolean isNumber(Text text) {
    return Double.isFinite(read(text));
  }

  public static double toNumber(Text text) {
    double number = read(text);
    if (Double.isFinite(number)) return number;
    String key = Double.isNaN(number) ? "to-number-malformed" : "to-number-infinite";
    throw FlangCall.failure(key, Text.quote(text.toString()));
  }

  public static Text numberRefusal(Text text) {
    String key = Double.isNaN(read(text)) ? "refusal-malformed" : "refusal-infinite";
    return Text.of(FlangCall.render(key, Text.quote(text.toString())));
  }

  /** What is too wide for Java's 255 words of parameters comes boxed. A host may give an int. */
  public static List<Object> spread(int count, Object[] given) {
    if (given.length != count) {
      throw new IllegalArgumentException(count + " values are wanted, not " + given.length);
    }
    return Arrays.stream(given).map(each -> each instanceof Integer n ? (Object) (double) n : each)
        .toList();
  }

  @SuppressWarnings("unchecked")
  public static <T> T cast(Object boxed) {
    return (T) boxed;
  }
}
