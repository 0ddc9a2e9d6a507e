//! Prints the program of a seed: `cargo run -p ruleplay-bgl-generator --example generate 7`.

fn main() {
    match std::env::args().nth(1).map(|seed| seed.parse()) {
        Some(Ok(seed)) => print!("{}", ruleplay_bgl_generator::program(seed)),
        _ => eprintln!("give a seed: a whole number"),
    }
}
