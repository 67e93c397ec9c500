public class Main {
  static int vowels(String word) {
    int count = 0;
    for (char letter : word.toCharArray()) if ("aeiou".indexOf(letter) >= 0) count++;
    return count;
  }

  public static void main(String[] arguments) {
    long size = Long.parseLong(arguments[0]);
    long sum = 0;
    for (long each = 1; each <= size; each++) {
      String line = "parcel " + each + " weighs " + each * 3 + " grams today";
      for (String word : line.split(" ")) sum += vowels(word);
    }
    System.out.println(sum);
  }
}
