fn vowels(word: &str) -> usize {
    word.chars().filter(|letter| "aeiou".contains(*letter)).count()
}

fn main() {
    let size: u64 = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut sum = 0;
    for each in 1..=size {
        let line = format!("parcel {} weighs {} grams today", each, each * 3);
        sum += line.split(' ').map(vowels).sum::<usize>();
    }
    println!("{sum}");
}
