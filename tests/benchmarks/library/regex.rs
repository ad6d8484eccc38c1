use regex::Regex;

fn main() {
    let request = Regex::new(r#"(?-u)"(GET|POST) (/[\w/]*)[!-~]* HTTP/[\d.]+" (\d{3})"#).unwrap();
    let mut total = 0;
    for n in 0..1000000 {
        let line = format!("10.0.0.1 - - [17/May/2024] \"GET /shop/{n}?q=tea HTTP/1.1\" 200 512");
        let groups = request.captures(&line).unwrap();
        if &groups[1] == "GET" && &groups[3] == "200" {
            total += groups[2].len();
        }
    }
    println!("{total}");
}
