fn main() {
    let mut total = 0.0;
    for step in 0..20000000 {
        let x = f64::from(step) / 1000000.0;
        total = total + (-x).exp() * x.sin() + (1.0 + x).ln();
    }
    println!("{}", total as i64);
}
