use std::collections::BTreeMap;
use std::sync::mpsc::sync_channel;

fn main() {
    let path = format!("{}/access.log", std::env::args().nth(1).unwrap());
    let text = std::fs::read_to_string(path).unwrap();
    let (send_line, raw) = sync_channel::<&str>(256);
    let (send_hit, hits) = sync_channel::<(&str, i64)>(256);
    let mut sent: BTreeMap<&str, i64> = BTreeMap::new();
    let lines = text.lines();
    std::thread::scope(|tasks| {
        tasks.spawn(move || lines.for_each(|line| send_line.send(line).unwrap()));
        tasks.spawn(move || {
            for line in raw {
                let words: Vec<&str> = line.split(' ').collect();
                send_hit.send((words[8], words[9].parse().unwrap())).unwrap();
            }
        });
        for (status, bytes) in hits {
            *sent.entry(status).or_default() += bytes;
        }
    });
    for (status, bytes) in sent {
        println!("{status} {bytes}");
    }
}
