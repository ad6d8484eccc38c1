fn main() {
    let mut total = 0;
    for n in 0..1500000 {
        let line = format!("  order {n} of tea-and-jam for ana@example.org  ");
        let spaced = line.replace("-", " ");
        let words: Vec<&str> = spaced.split_whitespace().collect();
        total += words[1].parse::<usize>().unwrap_or(0) + format!("{:.<12}", words[3]).len();
        total += line.trim_start().rfind("@").unwrap();
    }
    println!("{total}");
}
