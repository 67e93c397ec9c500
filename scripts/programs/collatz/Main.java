public class Main {
  static long steps(long value) {
    long count = 0;
    while (value != 1) {
      value = value % 2 == 0 ? value / 2 : value * 3 + 1;
      count++;
    }
    return count;
  }

  public static void main(String[] arguments) {
    long size = Long.parseLong(arguments[0]);
    long sum = 0;
    for (long start = 1; start <= size; start++) sum += steps(start);
    System.out.println(sum);
  }
}
