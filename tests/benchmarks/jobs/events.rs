use std::io::{BufRead, BufReader, BufWriter, Write};

#[derive(serde::Deserialize)]
#[allow(dead_code)]
struct User {
    id: i64,
    name: String,
}

#[derive(serde::Deserialize)]
#[allow(dead_code)]
struct Event {
    id: i64,
    kind: String,
    user: User,
    tags: Vec<String>,
    seconds: f64,
    note: Option<String>,
}

#[derive(serde::Serialize)]
struct Slow<'a> {
    id: i64,
    kind: &'a str,
    name: &'a str,
    seconds: f64,
    tags: &'a [String],
}

fn main() {
    let path = format!("{}/events.jsonl", std::env::args().nth(1).unwrap());
    let lines = BufReader::new(std::fs::File::open(path).unwrap()).lines();
    let events: Vec<Event> =
        lines.map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect();
    let mut out = BufWriter::new(std::io::stdout().lock());
    for e in events.iter().filter(|e| e.seconds > 2.0) {
        let slow =
            Slow { id: e.id, kind: &e.kind, name: &e.user.name, seconds: e.seconds, tags: &e.tags };
        serde_json::to_writer(&mut out, &slow).unwrap();
        out.write_all(b"\n").unwrap();
    }
}
