//! Pairs of histories of a [`program_with_secrets`](crate::program_with_secrets) that differ only
//! in what one viewer may not know.
//!
//! What the viewer may know is cut out of the referee's account, by the conventions of
//! `grammar/secrets.txt`. So it owes nothing to the code that makes views and logs.

use ruleplay_core::{EventKind, FullGame, Match, Rng, Seat, Status, Viewer};
use serde_json::{Value, json};

const MOST_MOVES: usize = 24;
/// For each move of the second history.
const TRIES: usize = 24;

/// One history after a move, and how to repeat that move.
pub struct Step<'a, G: FullGame> {
    pub now: Match<&'a G>,
    /// `None` for the setup.
    pub earlier: Option<(Match<&'a G>, String)>,
    /// Of the move's chance.
    pub seed: u64,
}

/// The steps at which the two histories differ, and still hold the same for the viewer.
pub fn twins<G: FullGame>(game: &G, viewer: Viewer, seed: u64) -> Vec<[Step<'_, G>; 2]> {
    let (mut rng, mut found) = (Rng::choices(seed), Vec::new());
    let start = |seed| Step { now: Match::new(game, seed), earlier: None, seed };
    let first = start(seed);
    let others = (0..TRIES).map(|_| start(rng.next_u32().into()));
    let mut pair = alike(&first, others.chain([start(seed)]), viewer).map(|second| [first, second]);
    let mut has_parted = false;
    for _ in 0..MOST_MOVES {
        let Some(steps) = pair else { break };
        let [first, second] = steps.each_ref().map(|step| step.now.clone());
        has_parted |= account(&steps[0]) != account(&steps[1]);
        found.extend(has_parted.then_some(steps));
        if !matches!(first.status(), Status::Playing(_)) {
            break;
        }
        let name =
            if rng.below(40) == 0 { "timeout".to_owned() } else { any_move(&first, &mut rng) };
        let first = after(&first, &name, rng.next_u32().into()).expect("the move is legal");
        let others = (0..TRIES).filter_map(|turn| {
            let name = if turn % 2 == 0 { any_move(&second, &mut rng) } else { name.clone() };
            after(&second, &name, if turn % 3 == 2 { first.seed } else { rng.next_u32().into() })
        });
        pair = alike(&first, others, viewer).map(|second| [first, second]);
    }
    found
}

fn any_move<G: FullGame>(play: &Match<&G>, rng: &mut Rng) -> String {
    let mut moves = play.game().named_moves(play.state());
    moves.swap_remove(rng.below(moves.len() as u32) as usize).name
}

fn after<'a, G: FullGame>(earlier: &Match<&'a G>, name: &str, seed: u64) -> Option<Step<'a, G>> {
    let mut now = earlier.clone();
    now.reseed(seed);
    now.apply(now.game().parse_move(now.state(), name).ok()?);
    Some(Step { now, earlier: Some((earlier.clone(), name.to_owned())), seed })
}

/// One that holds the same for the viewer, and if possible differs in something else.
fn alike<'a, G: FullGame>(
    step: &Step<G>,
    others: impl Iterator<Item = Step<'a, G>>,
    viewer: Viewer,
) -> Option<Step<'a, G>> {
    let seat = if let Viewer::Seat(seat) = viewer { Some(seat) } else { None };
    let (known, whole, mut same) = (knowable(step, seat), account(step), None);
    for other in others.filter(|other| knowable(other, seat) == known) {
        if account(&other) != whole {
            return Some(other);
        }
        same = Some(other);
    }
    same
}

fn account<G: FullGame>(step: &Step<G>) -> impl PartialEq + use<G> {
    (step.now.events(Viewer::Referee), step.now.game().position(step.now.state()))
}

/// All that a seat, or else a spectator, may know of a move and the position after it.
fn knowable<G: FullGame>(step: &Step<G>, seat: Option<Seat>) -> Value {
    let (game, state) = (step.now.game(), step.now.state());
    let asked = |play: &Match<&G>| game.scene(&play.view(Viewer::Referee)).prompt;
    let is_mover = |play: &Match<&G>| seat.map(Status::Playing) == Some(play.status());
    let choice = step.earlier.as_ref().and_then(|(earlier, name)| {
        let is_covert = name.starts_with("covert")
            || (name != "timeout" && asked(earlier).is_some_and(|it| it.contains("Covert")));
        (is_mover(earlier) || !is_covert).then_some(name)
    });
    let offers = is_mover(&step.now).then(|| {
        let names: Vec<_> = game.named_moves(state).into_iter().map(|it| it.name).collect();
        (asked(&step.now), names)
    });
    let player = seat.map_or("nobody".to_owned(), |seat| format!("Player {}", seat + 1));
    let events = step.now.events(Viewer::Referee).into_iter();
    let events: Vec<_> =
        events.filter_map(|it| knowable_event(it.kind, &it.text, &player)).collect();
    let ending = format!("{:?}", (step.now.status(), game.outcome(state)));
    json!([choice, events, knowable_position(&game.position(state), seat), offers, ending])
}

fn knowable_event(kind: EventKind, text: &str, player: &str) -> Option<String> {
    let is_for = |start: &str| text.strip_prefix(start).map(|rest| rest.starts_with(player));
    match kind {
        EventKind::Choice => None,
        EventKind::Roll => {
            let (who, number) = text.split_once(" rolled ").expect("the referee sees each roll");
            let is_known = number.len() == 1 || (number.starts_with('1') && who == player);
            Some(if is_known { text } else { who }.to_owned())
        }
        EventKind::Message if is_for("to ") == Some(false) => None,
        EventKind::Message => text.split('|').next().map(str::to_owned),
        EventKind::Reveal
            if is_for("Shown to all").is_none() && is_for("Shown to ") == Some(false) =>
        {
            None
        }
        EventKind::Move => Some(match text.split_once(" went from ") {
            Some((cards, decks)) if !decks.contains("pile") && !decks.contains(player) => {
                format!("{} {decks}", cards.split(',').count())
            }
            _ => text.to_owned(),
        }),
        _ => Some(text.to_owned()),
    }
}

/// What a variable shows of a card must follow from the rest, so those are left out.
fn knowable_position(position: &Value, seat: Option<Seat>) -> Value {
    let own = seat.map_or("nobody".to_owned(), |seat| format!("p{}", seat + 1));
    let each = |part: &str, cut: &dyn Fn(&str, &Value) -> Value| -> Value {
        let members = position[part].as_object().expect("a position has its parts");
        members.iter().map(|(name, member)| cut(name, member)).collect()
    };
    let players = each("players", &|name, player| {
        let has = &player["attributes"];
        json!([
            player["in_game"],
            has["score"],
            (name == own).then_some([&has["mine"], &has["other"]])
        ])
    });
    let fields = each("fields", &|_, field| {
        let token = &field["tokens"][0];
        let rank = (token["owner"] == own).then_some(&token["attributes"]["rank"]);
        json!([field["attributes"]["mark"], token["owner"], rank])
    });
    let decks = each("decks", &|name, deck| match name == "pile" || name.starts_with(&own) {
        true => deck["cards"].clone(),
        false => deck["cards"].as_array().map(Vec::len).into(),
    });
    let variables = ["pot", "turns", "scratch"].map(|name| &position["variables"][name]);
    json!([variables, players, fields, decks])
}
