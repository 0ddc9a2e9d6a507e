//! The game beside the editor. The page keeps its seed and moves, and these are played again as far
//! as the rules now allow.

use std::sync::{Mutex, PoisonError};

use ruleplay_catalog::{Engine, Problem};
use ruleplay_core::{Rng, Seed, Status, Viewer, game_seed};
use ruleplay_search::AnyMatch;
use ruleplay_search::seats::{Bot, Halt};
use serde::{Deserialize, Deserializer, de};
use serde_json::{Value, json};

use crate::refusal::{Answer, Refusal};
use crate::setup::Setup;

/// The log goes back so far.
const MOVES_LOGGED: usize = 200;

#[derive(Deserialize)]
pub struct Line {
    pub setup: Setup,
    #[serde(deserialize_with = "digits")]
    pub seed: u64,
    pub moves: Vec<String>,
}

/// JavaScript's numbers cannot hold every seed.
pub fn digits<'de, D: Deserializer<'de>>(given: D) -> Result<u64, D::Error> {
    let most = u64::MAX;
    String::deserialize(given)?
        .trim()
        .parse()
        .map_err(|_| de::Error::custom(format!("a seed is a whole number from 0 to {most}")))
}

#[derive(Deserialize)]
pub struct Look {
    #[serde(flatten)]
    line: Line,
    /// Whose view it is. With none it is a spectator's.
    seat: Option<usize>,
    #[serde(default)]
    referee: bool,
    /// The page has the log of the moves before this one.
    #[serde(default)]
    log_from: usize,
}

#[derive(Deserialize)]
pub struct Thought {
    #[serde(flatten)]
    line: Line,
    /// With none, the game's usual one.
    bot: Option<String>,
}

struct Position {
    setup: Setup,
    seed: u64,
    moves: Vec<String>,
    /// Who played each.
    movers: Vec<usize>,
    play: Box<dyn AnyMatch>,
    /// What the last move did, part by part.
    trace: Option<String>,
}

/// The last position, from which the next request mostly goes on.
#[derive(Default)]
pub struct Sitting(Mutex<Option<Position>>);

/// Gets a position with its number.
type Visit<'a> = &'a mut dyn FnMut(usize, &dyn AnyMatch);

impl Sitting {
    /// `visit` gets each position from the one after `from` moves on.
    fn at<T>(
        &self,
        (line, engine): (&Line, Option<Engine>),
        (from, visit): (usize, Visit),
        answer: impl FnOnce(&Position) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let kept = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let last = kept().take().filter(|it| it.setup == line.setup);
        let mut now = match last {
            Some(it)
                if it.seed == line.seed
                    && it.moves.len() <= from
                    && line.moves.starts_with(&it.moves) =>
            {
                it
            }
            last => {
                let rules = last.map_or_else(|| line.setup.start(engine), |it| Ok(it.play))?;
                let play = rules.restarted(Seed::Number(line.seed));
                Position {
                    setup: line.setup.clone(),
                    seed: line.seed,
                    moves: Vec::new(),
                    movers: Vec::new(),
                    play,
                    trace: None,
                }
            }
        };
        loop {
            if now.moves.len() >= from {
                visit(now.moves.len(), &*now.play);
            }
            let (Some(name), Status::Playing(mover)) =
                (line.moves.get(now.moves.len()), now.play.status())
            else {
                break;
            };
            let trace = now.play.trace(name);
            if now.play.apply(name).is_err() {
                break;
            }
            now.moves.push(name.clone());
            now.movers.push(mover);
            now.trace = trace;
        }
        let answer = answer(&now);
        *kept() = Some(now);
        answer
    }

    pub fn show(&self, look: &Look) -> Answer {
        let viewer = |play: &dyn AnyMatch| match look.seat.filter(|&it| it < play.facts().players) {
            _ if look.referee => Viewer::Referee,
            seat => seat.map_or(Viewer::Spectator, Viewer::Seat),
        };
        let (mut log, from) =
            (Vec::new(), look.log_from.max(look.line.moves.len().saturating_sub(MOVES_LOGGED)));
        let mut note = |number: usize, play: &dyn AnyMatch| {
            let entries = play.log(viewer(play)).into_iter();
            log.extend(
                entries.map(|it| json!({ "move": number, "kind": it.kind, "text": it.text })),
            );
        };
        let engine = Some(Engine::Interpreter);
        let mut state = self.at((&look.line, engine), (from, &mut note), |now| {
            Ok(state(now, viewer(&*now.play)))
        })?;
        (state["log"], state["log_from"]) = (log.into(), look.log_from.into());
        Ok(state)
    }

    pub fn think(&self, Thought { line, bot }: &Thought) -> Answer {
        self.at((line, None), (usize::MAX, &mut |_, _| {}), |Position { play, moves, .. }| {
            if *moves != line.moves || !matches!(play.status(), Status::Playing(_)) {
                return Err(Refusal::because("nobody is to move after these moves"));
            }
            let bot = bot
                .as_deref()
                .map_or_else(|| Ok(play.usual_bot()), str::parse::<Bot>)
                .map_err(Refusal::because)?;
            play.admit(&bot)?;
            let mut choices = Rng::choices(game_seed(line.seed, moves.len() as u64));
            Ok(play.think(&bot, &mut choices, Halt::default()).into())
        })
    }
}

fn state(Position { play, movers, trace, .. }: &Position, viewer: Viewer) -> Value {
    let (status, to_move) = match play.status() {
        Status::Playing(seat) => ("playing", Some(seat)),
        Status::Over => ("over", None),
        Status::Stuck => ("stuck", None),
        Status::Fault => ("fault", None),
    };
    let sees_moves =
        viewer == Viewer::Referee || to_move.is_some_and(|it| viewer == Viewer::Seat(it));
    let (story, players) = (play.story(viewer), play.facts().players);
    let beats = story
        .beats
        .iter()
        .map(|it| json!({ "scene": it.scene, "stay_ms": it.stay.as_millis() as u64 }));
    let results = play
        .outcome()
        .map(|it| Vec::from_iter((0..players).map(|seat| it.results.of(seat).as_str())));
    json!({
        "status": status,
        "to_move": to_move,
        "moves_played": movers.len(),
        "movers": movers,
        "legal": if sees_moves { play.legal_names() } else { Vec::new() },
        "beats": Vec::from_iter(beats),
        "scene": story.outcome.scene,
        "stay_ms": story.outcome.stay.as_millis() as u64,
        "results": results,
        "line": play.site().line,
        "problem": play.trouble().map(|(it, source)| Problem::new(&it, source)),
        "position": (viewer == Viewer::Referee).then(|| play.describe()),
        "trace": trace,
    })
}
