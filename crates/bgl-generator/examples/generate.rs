//! Prints the programs of seeds, with a form feed between them:
//! `cargo run -p ruleplay-bgl-generator --example generate 7`.

fn main() {
    let seeds = std::env::args().skip(1).map(|seed| seed.parse());
    match seeds.collect::<Result<Vec<_>, _>>() {
        Ok(seeds) if !seeds.is_empty() => {
            let programs = seeds.into_iter().map(ruleplay_bgl_generator::program);
            print!("{}", Vec::from_iter(programs).join("\x0c"));
        }
        _ => eprintln!("give seeds: whole numbers"),
    }
}
