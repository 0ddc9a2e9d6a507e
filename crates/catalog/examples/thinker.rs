//! Lets the benchmark play our tree search against another program's: `thinker GAME`.
//!
//! Each line of input is a budget (iterations, or microseconds with `us`) and the moves so far. The
//! answer is a line with the move, the iterations and the seconds that they took.

use std::error::Error;
use std::time::{Duration, Instant};

use ruleplay_catalog::{Messages, Options, find, with_game};
use ruleplay_core::{Game, Rng};
use ruleplay_search::seats::{Bot, Budget, Thinker};

fn main() -> Result<(), Box<dyn Error>> {
    let (name, mut messages) = (std::env::args().nth(1).ok_or("name a game")?, Messages::default());
    let input = find(name.as_ref(), &mut messages).ok_or("there is no such game")?;
    let opened = input.open(&Options::default(), &mut messages).ok_or("the game has errors")?;
    with_game!(&opened.game, game => answer(game))
}

fn answer<G: Game>(game: &G) -> Result<(), Box<dyn Error>> {
    let (mut thinker, mut thoughts) = (Thinker::default(), Rng::choices(1));
    for line in std::io::stdin().lines() {
        let line = line?;
        let mut words = line.split_whitespace();
        let budget = words.next().ok_or("a line starts with a budget")?;
        let budget = match budget.strip_suffix("us") {
            Some(time) => Budget::Time(Duration::from_micros(time.parse()?)),
            None => Budget::Iterations(budget.parse()?),
        };
        let mut chance = Rng::chance(1);
        let (mut state, mut knowledge) = game.start_watched(&mut chance);
        for name in words {
            let mv = game.parse_move(&state, name).map_err(|_| format!("`{name}` is illegal"))?;
            game.apply_watched(&mut state, &mut knowledge, mv, &mut chance);
        }
        let (before, started) = (thinker.effort().iterations, Instant::now());
        let mv = thinker.choose(game, (&state, &knowledge), Bot::Mcts(budget), &mut thoughts);
        let (seconds, iterations) = (started.elapsed(), thinker.effort().iterations - before);
        let named = game.named_moves(&state).into_iter().find(|named| Some(named.mv) == mv);
        let name = named.ok_or("the game has ended")?.name;
        println!("{name} {iterations} {}", seconds.as_secs_f64());
    }
    Ok(())
}
