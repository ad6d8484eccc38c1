use num_bigint::BigInt;

fn arctan_of_inverse(x: i64, unit: &BigInt) -> BigInt {
    let mut term = unit / x;
    let mut total = term.clone();
    let mut n = 1_i64;
    while term != BigInt::ZERO {
        term = -term / (x * x);
        n += 2;
        total += &term / n;
    }
    total
}

fn main() {
    let mut cents = BigInt::ZERO;
    for day in 0..3_000_000_i64 {
        cents = cents * 100_002_i64 / 100_000_i64 + day % 997;
    }
    println!("{cents}");

    let unit = BigInt::from(10).pow(40010);
    let quarter = arctan_of_inverse(5, &unit) * 4_i64 - arctan_of_inverse(239, &unit);
    let pi = (quarter * 4_i64).to_string();
    println!("{} {}", &pi[..20], &pi[39980..40000]);
}
