fn steps(mut value: u64) -> u64 {
    let mut count = 0;
    while value != 1 {
        value = if value % 2 == 0 { value / 2 } else { value * 3 + 1 };
        count += 1;
    }
    count
}

fn main() {
    let size: u64 = std::env::args().nth(1).unwrap().parse().unwrap();
    println!("{}", (1..=size).map(steps).sum::<u64>());
}
