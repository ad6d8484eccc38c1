use std::collections::{BTreeMap, HashMap};

#[derive(serde::Deserialize)]
struct Sale {
    customer: String,
    units: i64,
    price: f64,
}

#[derive(serde::Deserialize)]
#[allow(dead_code)]
struct Customer {
    code: String,
    name: String,
    city: String,
}

fn load<T: serde::de::DeserializeOwned>(name: &str) -> Vec<T> {
    let path = format!("{}/{name}", std::env::args().nth(1).unwrap());
    csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect()
}

fn main() {
    let sales: Vec<Sale> = load("sales.csv");
    let customers: Vec<Customer> = load("customers.csv");
    let by_code: HashMap<&str, &Customer> = customers.iter().map(|c| (&*c.code, c)).collect();
    let mut cities: HashMap<&str, Vec<f64>> = HashMap::new();
    for sale in sales.iter().filter(|sale| sale.units > 1) {
        if let Some(customer) = by_code.get(&*sale.customer) {
            cities.entry(&customer.city).or_default().push(sale.units as f64 * sale.price);
        }
    }
    for (city, amounts) in BTreeMap::from_iter(cities) {
        println!("{city} {} {}", amounts.len(), amounts.iter().sum::<f64>() as i64);
    }
}
