// What a host meets only at the edges. tests/test_class_hosts.py has the answers.
import flang.served.Served;
import flang.served.runtime.FlangException;
import flang.served.runtime.NumberSeq;
import flang.served.runtime.Text;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;

public class Edges {
  static void show(DoubleSupplier call) {
    try {
      System.out.println((long) call.getAsDouble());
    } catch (FlangException error) {
      System.out.println(error.code());
    }
  }

  public static void main(String[] arguments) {
    show(() -> Served.stairs(99_999));
    show(() -> Served.stairs(100_000));
    show(() -> Served.length(Text.of("a\ud83c\udf0d")));
    show(() -> Served.length(Text.of("a\ud83c")));
    show(() -> Served.scale(new NumberSeq(1, 2), 3).get(1));
    Served.setLimits(1001, 0);
    show(() -> IntStream.range(0, 500).parallel().mapToDouble(each -> Served.stairs(1000)).sum());
    show(() -> Served.stairs(1001));
  }
}
