fn main() {
    let sales: Vec<(i64, i64)> = (0..1000000).map(|id| (id, id * 7919 % 100003)).collect();
    let mut total = 0;
    for round in 1..5 {
        let mut sorted = sales.clone();
        sorted.sort_by_key(|sale| sale.1 * round % 9973);
        total += sorted[500].0;
    }
    println!("{total}");
}
