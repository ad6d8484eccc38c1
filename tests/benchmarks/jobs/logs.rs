use std::collections::{BTreeMap, HashMap};

fn main() {
    let path = format!("{}/access.log", std::env::args().nth(1).unwrap());
    let text = std::fs::read_to_string(path).unwrap();
    let mut sent: HashMap<&str, i64> = HashMap::new();
    let mut errors: HashMap<&str, i64> = HashMap::new();
    for line in text.lines() {
        let words: Vec<&str> = line.split(' ').collect();
        let section = words[6].split('/').nth(1).unwrap();
        *sent.entry(section).or_default() += words[9].parse::<i64>().unwrap();
        if words[8].starts_with('5') && !line.to_lowercase().contains("bot") {
            *errors.entry(section).or_default() += 1;
        }
    }
    for (section, bytes) in BTreeMap::from_iter(sent) {
        println!("{section} {bytes} {}", errors.get(section).unwrap_or(&0));
    }
}
