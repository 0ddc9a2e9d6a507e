//! Prints the machine code of a game: `cargo run --example listing games/hex.bgl`.

use ruleplay_bgl::{Settings, compile};
use ruleplay_core::Source;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("give the path of a .bgl file")?;
    let source = Source::new(&path, std::fs::read_to_string(&path)?);
    let rules = compile(source, &Settings::default()).rules.ok_or("the rules have errors")?;
    let listing = ruleplay_bgl_native::listing(rules)?;
    println!("{}; {} bytes of stack", listing.assembly, listing.stack);
    Ok(())
}
