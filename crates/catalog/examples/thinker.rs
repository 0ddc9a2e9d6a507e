//! Lets the benchmark play our tree search against another program's: `thinker GAME`.
//!
//! Each line of input is a budget (iterations, or microseconds with `us`) and the moves so far. The
//! answer is a line with the move, the iterations and the seconds that they took.

use std::error::Error;
use std::time::{Duration, Instant};

use ruleplay_catalog::{Messages, Options, find, with_game};
use ruleplay_core::{FullGame, Match, Rng};
use ruleplay_search::seats::{Bot, Budget, Searcher};

fn main() -> Result<(), Box<dyn Error>> {
    let (name, mut messages) = (std::env::args().nth(1).ok_or("name a game")?, Messages::default());
    let input = find(name.as_ref(), &mut messages).ok_or("there is no such game")?;
    let opened = input.open(&Options::default(), &mut messages).ok_or("the game has errors")?;
    with_game!(&opened.game, game => answer(game))
}

fn answer<G: FullGame>(game: &G) -> Result<(), Box<dyn Error>> {
    let (mut searcher, mut rng) = (Searcher::default(), Rng::choices(1));
    for line in std::io::stdin().lines() {
        let line = line?;
        let mut words = line.split_whitespace();
        let budget = words.next().ok_or("a line starts with a budget")?;
        let budget = match budget.strip_suffix("us") {
            Some(time) => Budget::Time(Duration::from_micros(time.parse()?)),
            None => Budget::Iterations(budget.parse()?),
        };
        let mut play = Match::new(game, 1);
        play.apply_named(words).map_err(|illegal| illegal.message)?;
        let (before, started) = (searcher.effort().iterations, Instant::now());
        let mv = searcher.choose(&play, &Bot::Mcts(budget), &mut rng);
        let (seconds, iterations) = (started.elapsed(), searcher.effort().iterations - before);
        let name = game.name_of(play.state(), mv.ok_or("the game has ended")?);
        println!("{name} {iterations} {}", seconds.as_secs_f64());
    }
    Ok(())
}
