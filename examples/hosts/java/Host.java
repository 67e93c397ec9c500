// Call the functions of rates.flang from Java. docs/targets/java.md has the commands.
import flang.rates.Rates;
import flang.rates.Rates.Parcel;
import flang.rates.runtime.FlangException;
import flang.rates.runtime.Seq;
import flang.rates.runtime.Text;

public class Host {
  static void printPrice(Parcel parcel) {
    try {
      System.out.println(Rates.parcelPrice(parcel, new Rates.Speed_Express(4)));
    } catch (FlangException error) {
      System.out.println(error.code() + ": " + error.message());
    }
  }

  public static void main(String[] arguments) {
    Parcel book = new Parcel(Text.of("book 📚"), 250);
    Parcel piano = new Parcel(Text.of("piano"), 200_000);
    printPrice(book);
    printPrice(piano);
    printPrice(new Parcel(Text.of("feather"), 0.5));
    for (Parcel heavy : Rates.heavyParcels(new Seq<>(book, piano), 100)) System.out.println(heavy);
  }
}
