use bigdecimal::{BigDecimal, RoundingMode};

fn main() {
    let rate: BigDecimal = "0.19".parse().unwrap();
    let mut total = BigDecimal::from(0);
    for n in 0..3000000 {
        let price: BigDecimal = format!("{}.95", n % 500).parse().unwrap();
        let net = price * BigDecimal::from(n % 7);
        let tax = (&net * &rate).with_scale_round(2, RoundingMode::HalfEven);
        total += net + tax;
    }
    println!("{}", total.to_plain_string());
}
