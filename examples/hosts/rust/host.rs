// Call the functions of rates.flang from Rust. docs/targets/rust.md has the commands.
use rates::rt::{Error, Ref};
use rates::{heavy_parcels, parcel_price, Parcel, Speed, Speed_Express};

fn parcel(label: &str, grams: f64) -> Ref<Parcel> {
    Ref::new(Parcel { label: label.into(), grams })
}

fn print_price(parcel: Ref<Parcel>) {
    match parcel_price(parcel, Speed::Express(Speed_Express { surcharge: 4.0 }.into())) {
        Ok(price) => println!("{price}"),
        Err(Error { code, message }) => println!("{code}: {message}"),
    }
}

fn main() -> Result<(), Error> {
    let (book, piano) = (parcel("book 📚", 250.0), parcel("piano", 200_000.0));
    print_price(book.clone());
    print_price(piano.clone());
    print_price(parcel("feather", 0.5));
    for heavy in heavy_parcels(vec![book, piano].into(), 100.0)?.iter() {
        println!("{} {}", heavy.label, heavy.grams);
    }
    Ok(())
}
