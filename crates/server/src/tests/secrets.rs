//! Two deals that differ only in what a viewer may not see must send that viewer the same bytes.
//!
//! Pairs come from two sources: seeds whose deals look alike, which the larger games never have for
//! a seat, and a position beside a copy whose secrets are dealt again. Play goes on in both for as
//! long as the engine's views stay alike.

use std::fmt::Debug;
use std::sync::Arc;

use ruleplay_bgl::{BglGame, Settings, State, compile};
use ruleplay_bgl_generator::{Step, program_with_secrets, twins};
use ruleplay_catalog::{AnyGame, Engine, Record, bundled, with_game};
use ruleplay_core::{
    FullGame, Game, Guess, Match, NamedMove, Rng, Source, Status, Viewer, random_move,
};
use serde_json::{Value, json};

use super::Venue;
use crate::games::{Rulebook, any_match};
use crate::library::Prepared;
use crate::store::{Occupant, Saved};
use crate::token::Token;

const SEEDS_TRIED: u64 = 300;
const MOST_MOVES: usize = 30;

/// A game, and how it starts.
#[derive(Clone, Copy)]
enum Deal {
    Seed(u64),
    /// Where the seat is first to move after some random moves; as it is, or with new secrets.
    Later {
        seat: usize,
        moves: usize,
        is_redealt: bool,
    },
}

#[test]
fn no_byte_to_a_seat_or_a_spectator_depends_on_what_they_cannot_see() {
    let venue = Venue::new();
    let setups = bundled().into_iter().map(|game| json!({ "game": game.name }));
    let setups = setups.chain([json!({ "game": "format-war", "options": { "draw": true } })]);
    let mut tested = 0;
    for setup in setups {
        let subject = Subject { venue: &venue, setup };
        let game = subject.prepare().opened.game;
        let facts = with_game!(&game, game => game.facts().clone());
        if !facts.hidden_information {
            continue;
        }
        tested += 1;
        for viewer in (0..facts.players).map(Viewer::Seat).chain([Viewer::Spectator]) {
            let seat = if let Viewer::Seat(seat) = viewer { seat } else { 0 };
            let redealt =
                |moves| [false, true].map(|is_redealt| Deal::Later { seat, moves, is_redealt });
            let alike = with_game!(&game, game => seed_that_looks_alike(game, viewer));
            let pairs =
                [0, 5, 15].map(redealt).into_iter().chain(alike.map(|it| [1, it].map(Deal::Seed)));
            let moves: Vec<_> = pairs.filter_map(|pair| subject.compare(pair, viewer)).collect();
            println!("{} for {viewer:?}: pairs alike for {moves:?} moves", subject.setup);
            assert!(!moves.is_empty(), "no pair of deals differs in a secret");
        }
    }
    assert!(tested >= 10, "only {tested} games have secrets");
}

/// `GENERATED_PROGRAMS` sets how many are tried.
#[test]
fn twins_of_generated_games_are_sent_the_same_bytes() {
    let programs = std::env::var("GENERATED_PROGRAMS").map_or(40, |count| count.parse().unwrap());
    let (mut venue, mut compared) = (Venue::new(), 0);
    for seed in 0..programs {
        // Tables stay open for a while, and a server takes only so many.
        if seed % 500 == 499 {
            venue = Venue::new();
        }
        // The lobby's game only lends the table its title.
        let subject = Subject { venue: &venue, setup: json!({ "game": "pig" }) };
        let text = program_with_secrets(seed);
        let rules = compile(Source::new("game", &text), &Settings::default()).rules.unwrap();
        let game = BglGame::interpreted(Arc::clone(&rules));
        let viewer = [Viewer::Seat(0), Viewer::Seat(1), Viewer::Spectator][seed as usize % 3];
        let mut pairs = twins(&game, viewer, seed);
        pairs.retain(|[step, _]| step.earlier.as_ref().is_some_and(|(_, name)| name != "timeout"));
        Rng::choices(seed).shuffle(&mut pairs);
        let Some(pair) = pairs.pop() else { continue };
        let [first, second] = pair.map(|Step { earlier, seed, .. }| {
            let ((earlier, name), mut game) =
                (earlier.unwrap(), BglGame::interpreted(Arc::clone(&rules)));
            let Status::Playing(mover) = earlier.status() else { unreachable!("a move was made") };
            game.begin_at(earlier.state().clone(), earlier.watch().clone());
            subject.heard((AnyGame::Bgl(game), seed), &[(mover, name)], viewer)
        });
        assert_eq!(first, second, "{text}for {viewer:?}");
        compared += 1;
    }
    println!("{compared} pairs were compared");
    assert!(compared > programs * 3 / 4, "only {compared}");
}

struct Subject<'a> {
    venue: &'a Venue,
    setup: Value,
}

impl Subject<'_> {
    fn prepare(&self) -> Prepared {
        let setup = serde_json::from_value(self.setup.clone()).unwrap();
        self.venue
            .server()
            .registry
            .services
            .library()
            .prepare(setup, Some(Engine::Interpreter))
            .unwrap()
    }

    /// The game, and the seed of its table.
    fn deal(&self, deal: Deal) -> Option<(AnyGame, u64)> {
        let mut game = self.prepare().opened.game;
        let (seat, moves, is_redealt) = match deal {
            Deal::Seed(seed) => return Some((game, seed)),
            Deal::Later { seat, moves, is_redealt } => (seat, moves, is_redealt),
        };
        match &mut game {
            AnyGame::Bgl(game) if !game.rules().world.cards.is_empty() => {
                let play = position(&*game, seat, moves)?;
                let mut state = play.state().clone();
                if is_redealt {
                    deal_hidden_cards_again(&play, seat, &mut state);
                }
                game.begin_at(state, play.watch().clone());
            }
            other => with_game!(other, game => {
                let play = position(&*game, seat, moves)?;
                let (mut state, knowledge) = (play.state().clone(), play.watch().clone());
                if is_redealt {
                    game.guesser(play.state(), &knowledge, seat)(&mut Rng::choices(3), &mut state);
                }
                game.begin_at(state, knowledge);
            }),
        }
        Some((game, 0x5eed_0000_0000 + u64::from(is_redealt)))
    }

    /// The number of moves for which the bytes were compared, unless the deals hide nothing.
    fn compare(&self, deals: [Deal; 2], viewer: Viewer) -> Option<usize> {
        let dealt = [self.deal(deals[0])?, self.deal(deals[1])?];
        let lines = match &dealt {
            [(AnyGame::Bgl(a), s), (AnyGame::Bgl(b), t)] => alike_lines([(a, *s), (b, *t)], viewer),
            [(AnyGame::FormatWar(a), s), (AnyGame::FormatWar(b), t)] => {
                alike_lines([(a, *s), (b, *t)], viewer)
            }
            _ => unreachable!("no other engine has secrets"),
        }?;
        let [first, second] = dealt;
        let (first, second) =
            (self.heard(first, &lines[0], viewer), self.heard(second, &lines[1], viewer));
        assert_eq!(first.len(), second.len());
        for (first, second) in first.iter().zip(&second) {
            assert_eq!(first, second, "{} for {viewer:?}", self.setup);
        }
        Some(lines[0].len())
    }

    /// All that the viewer is sent while these moves are played, and when they come back after.
    fn heard(
        &self,
        (game, seed): (AnyGame, u64),
        line: &[(usize, String)],
        viewer: Viewer,
    ) -> Vec<String> {
        let (venue, Prepared { input, opened, origin, .. }) = (self.venue, self.prepare());
        let (services, rules) = (&venue.server().registry.services, any_match(game));
        let (players, text) = (rules.facts().players, Arc::<str>::from(Token::fresh().to_string()));
        let (blank, options) =
            (Record::new(&input, &opened), opened.settings.into_iter().collect());
        let _book = services.rulebooks.put(Rulebook {
            settings: Vec::new(),
            blank,
            text: Arc::clone(&text),
            options,
            rules,
            learning: Default::default(),
        });
        let seats = vec![Occupant::Nobody; players];
        let table = Saved { seed: seed.into(), ..Saved::new(text, origin, seats) };
        let keys = json!({ "table": table.address, "invitation": table.invitation });
        services.store.insert(table, None, i64::MAX).unwrap();

        let mut clients: Vec<_> = (0..players).map(|seat| venue.seated(&keys, &[seat])).collect();
        clients.push(venue.seated(&json!({ "table": keys["table"] }), &[]));
        line.iter().for_each(|(seat, name)| clients[*seat].0.play(name));
        let (client, own) =
            &mut clients[if let Viewer::Seat(seat) = viewer { seat } else { players }];
        client.ask(client.moving("no-such-move"));
        let is_over = client.table["status"] != "playing";
        for played in (0..=line.len()).filter(|_| !is_over) {
            client.ok(json!({ "type": "review", "moves_played": played }));
        }
        let (mut again, second) = venue.seated(own, &[]);
        again.ok(json!({ "type": "lobby" }));
        let record = (!is_over).then(|| venue.download(&keys, "record.json").body);
        let tokens = [&keys["table"], &keys["invitation"], &own["token"], &second["token"]];
        let masked = |text: &String| {
            // The one figure that depends on the time of day.
            let mut parts = text.split(r#""stalls_in_ms":"#);
            let start = parts.next().unwrap().to_owned();
            let text = parts.fold(start, |text, it| text + it.trim_start_matches(char::is_numeric));
            tokens.iter().fold(text, |text, it| text.replace(it.as_str().unwrap(), "#"))
        };
        client.heard.iter().chain(&again.heard).chain(&record).map(masked).collect()
    }
}

fn position<G: FullGame>(game: &G, seat: usize, moves: usize) -> Option<Match<&G>> {
    let (mut play, mut choices) = (Match::new(game, 1), Rng::choices(1));
    for played in 0.. {
        let Status::Playing(mover) = play.status() else { return None };
        if played >= moves && mover == seat {
            break;
        }
        play.apply(random_move(game, play.state(), &mut choices, &mut Vec::new()));
    }
    Some(play)
}

/// Each card in a deck that the seat cannot see moves on to the next such place.
fn deal_hidden_cards_again(play: &Match<&BglGame>, seat: usize, state: &mut State) {
    let (rules, view) = (play.game().rules(), play.view(Viewer::Seat(seat)));
    let decks = view.decks.iter().enumerate();
    let hidden = decks.filter(|(_, deck)| deck.cards.iter().all(Option::is_none));
    let places = hidden
        .flat_map(|(deck, _)| state.memory.cards_in(rules, deck).map(move |card| (deck, card)));
    let (decks, mut cards): (Vec<_>, Vec<_>) = places.unzip();
    cards.rotate_left(1.min(decks.len()));
    for (deck, card) in decks.into_iter().zip(cards).rev() {
        state.memory.move_card(rules, card, deck);
    }
}

fn sight<G: FullGame<View: Debug>>(play: &Match<&G>, viewer: Viewer) -> String {
    let outcome = play.game().outcome(play.state());
    format!("{:?}", (play.view(viewer), play.events(viewer), play.status(), outcome))
}

fn hides_a_difference<G: FullGame<View: Debug>>([a, b]: &[Match<&G>; 2], viewer: Viewer) -> bool {
    sight(a, viewer) == sight(b, viewer)
        && a.game().position(a.state()) != b.game().position(b.state())
}

fn seed_that_looks_alike<G: FullGame<View: Debug>>(game: &G, viewer: Viewer) -> Option<u64> {
    (2..SEEDS_TRIED)
        .find(|&seed| hides_a_difference(&[1, seed].map(|it| Match::new(game, it)), viewer))
}

/// For each deal, movers and moves after which the viewer still cannot tell the two apart.
fn alike_lines<G: FullGame<View: Debug>>(
    deals: [(&G, u64); 2],
    viewer: Viewer,
) -> Option<[Vec<(usize, String)>; 2]> {
    let mut plays = deals.map(|(game, seed)| Match::new(game, seed));
    assert_eq!(sight(&plays[0], viewer), sight(&plays[1], viewer));
    hides_a_difference(&plays, viewer).then_some(())?;
    let (mut lines, mut choices) = ([Vec::new(), Vec::new()], Rng::choices(2));
    while let (Status::Playing(seat), ..MOST_MOVES) = (plays[0].status(), lines[0].len()) {
        let [first, second] = plays.each_ref().map(|it| it.game().named_moves(it.state()));
        let mut pairs: Vec<_> =
            first.iter().flat_map(|a| second.iter().map(move |b| [a, b])).collect();
        choices.shuffle(&mut pairs);
        pairs.sort_by_key(|[a, b]| viewer == Viewer::Seat(seat) && a.name != b.name);
        let after = |pair: [&NamedMove; 2]| {
            let mut next = plays.clone();
            next.iter_mut().zip(pair).for_each(|(play, named)| play.apply(named.mv));
            (sight(&next[0], viewer) == sight(&next[1], viewer))
                .then(|| (next, pair.map(|it| it.name.clone())))
        };
        let Some((next, names)) = pairs.into_iter().take(60).find_map(after) else { break };
        lines.iter_mut().zip(names).for_each(|(line, name)| line.push((seat, name)));
        plays = next;
    }
    Some(lines)
}
