#[derive(serde::Deserialize, serde::Serialize)]
struct Item {
    id: i64,
    name: String,
    price: f64,
    stocked: bool,
}

fn main() {
    let path = format!("{}/items.json", std::env::args().nth(1).unwrap());
    let items: Vec<Item> = serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
    let mut table = csv::Writer::from_writer(std::io::stdout().lock());
    for item in items.iter().filter(|item| item.stocked) {
        table.serialize(item).unwrap();
    }
}
