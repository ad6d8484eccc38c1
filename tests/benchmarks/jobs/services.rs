use std::collections::BTreeMap;

#[derive(serde::Deserialize)]
#[allow(dead_code)]
struct Limits {
    cores: f64,
    megabytes: i64,
}

#[derive(serde::Deserialize)]
#[allow(dead_code)]
struct Service {
    name: String,
    team: String,
    replicas: i64,
    ports: Vec<i64>,
    limits: Limits,
}

fn main() {
    let path = format!("{}/services.yaml", std::env::args().nth(1).unwrap());
    let text = std::fs::read_to_string(path).unwrap();
    let services: Vec<Service> = serde_yaml::from_str(&text).unwrap();
    let mut teams: BTreeMap<&str, (i64, usize)> = BTreeMap::new();
    for service in &services {
        let team = teams.entry(&service.team).or_default();
        team.0 += service.replicas * service.limits.megabytes;
        team.1 += service.ports.len();
    }
    for (team, (megabytes, ports)) in teams {
        println!("{team} {megabytes} {ports}");
    }
}
