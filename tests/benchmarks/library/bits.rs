fn main() {
    let (mut state, mut ones) = (88172645463325252_u64, 0_u64);
    for _ in 0..400000000 {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        ones += u64::from((state & 0xffffffffff).count_ones());
    }
    println!("{ones}");
}
