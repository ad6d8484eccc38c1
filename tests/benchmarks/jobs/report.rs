use std::collections::HashMap;

#[derive(serde::Deserialize)]
#[allow(dead_code)]
struct Sale {
    id: i64,
    region: String,
    product: String,
    customer: String,
    units: i64,
    price: f64,
}

fn main() {
    let directory = std::env::args().nth(1).unwrap();
    let mut reader = csv::Reader::from_path(format!("{directory}/sales.csv")).unwrap();
    let sales: Vec<Sale> = reader.deserialize().map(Result::unwrap).collect();
    let mut groups: HashMap<String, Vec<&Sale>> = HashMap::new();
    for sale in &sales {
        groups.entry(format!("{}/{}", sale.region, sale.product)).or_default().push(sale);
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by(|a, b| a.0.cmp(&b.0));
    for (key, group) in groups {
        let takings: f64 = group.iter().map(|sale| sale.units as f64 * sale.price).sum();
        println!("{key} {} {}", group.len(), takings as i64);
    }
}
